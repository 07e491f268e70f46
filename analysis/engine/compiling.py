"""Kernels: functions that Numba compiles, and the few things that all of them use."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event, types
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import lower_cast

from blotbook.analysis.engine.cache import cache_for

Array = np.ndarray[Any, Any]
Record = Any
"""A NumPy record of fixed-size arrays. Kernels pass it as one pointer, whereas each array of a
tuple takes seven words."""
Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def new_record(fields: np.dtype[Any]) -> Record:
    """Python reads its fields by index, and a kernel also as attributes."""
    return np.zeros(1, fields)[0]


@lower_cast(types.NestedArray, types.Array)  # type: ignore[untyped-decorator]
def _as_plain_array(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    """Lets a record's field be passed as an array. The two differ only in their Numba types."""
    return value


def _widest(given: types.Type) -> types.Type:
    if isinstance(given, types.NestedArray):
        return types.Array(given.dtype, given.ndim, "C")
    plain = types.unliteral(given)
    return types.int64 if plain in types.signed_domain else plain


class _Kernel:
    """A function that is compiled separately for calls from Python and from other kernels.

    The second form needs no wrapper to unpack Python's objects, which is the slowest part to
    compile. It needs no cache either, since it is linked into its callers.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        update_wrapper(self, function)

    @cached_property
    def compiled(self) -> Any:
        compiled = numba.njit(**_OPTIONS)(self._function)
        compiled._cache = cache_for(self._function)
        return compiled

    @cached_property
    def _inner(self) -> Any:
        inner = numba.njit(no_cpython_wrapper=True, **_OPTIONS)(self._function)
        # Numba would compile it once more for each constant, width of integer and size of array.
        typed = inner.get_call_template
        inner.get_call_template = lambda given, named: typed((*map(_widest, given),), named)
        return inner

    @property
    def _numba_type_(self) -> types.Type:
        return types.Dispatcher(self._inner)

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)


def kernel(function: Function) -> Function:
    """Compiles a function that allocates nothing, which spares it all reference counting.

    Kernels take rows by index. A row from `for row in table` is not known to be contiguous, so
    every kernel that it reached would be compiled twice.
    """
    return cast(Function, _Kernel(function))


def on_compile(announce: Callable[[int], None]) -> None:
    """Tells `announce` how many functions are being compiled, whenever one starts or ends.

    A function that is in the cache is not compiled.
    """

    class Listener(event.Listener):  # type: ignore[misc]
        under_way = 0

        def on_start(self, _: object) -> None:
            self.under_way += 1
            announce(self.under_way)

        def on_end(self, _: object) -> None:
            self.under_way -= 1
            announce(self.under_way)

    event.register("numba:compile", Listener())


@kernel
def copy(source: Array, target: Array) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@kernel
def argmax(values: Array) -> int:
    best = 0
    for index in range(len(values)):
        if values[index] > values[best]:
            best = index
    return best


@kernel
def lowest_bit(mask: int) -> int:
    return int(trailing_zeros(mask))


@kernel
def top_bit(mask: int) -> int:
    """The highest bit of a mask, or 0 if it has none."""
    return int(63 - leading_zeros(mask | 1))


@kernel
def bit_count(mask: int) -> int:
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count
