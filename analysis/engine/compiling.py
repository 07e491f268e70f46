"""The decorator that compiles kernels, and where the compiled code is kept."""

import os
import pickle
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event, serialize, types
from platformdirs import user_cache_path

Array = np.ndarray[Any, Any]
Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def cache_folder() -> Path | None:
    """A folder of the user's, so that the install may be read-only.

    It is named after all the engine's source, because Numba misses a change to a kernel that is
    called from another file.
    """
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    name = blake2b(b"".join(path.read_bytes() for path in sources), digest_size=8).hexdigest()
    with suppress(OSError, RuntimeError):
        chosen = os.environ.get("NUMBA_CACHE_DIR")
        base = Path(chosen, "blotbook") if chosen else user_cache_path("blotbook", appauthor=False)
        folder = base / name
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return folder
    return None


class _WithChecksum(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Keeps a checksum with the machine code, which would crash the process if it were damaged."""

    def reduce(self, compiled: object) -> tuple[int, bytes]:
        data = serialize.dumps(super().reduce(compiled))
        return zlib.crc32(data), data

    def rebuild(self, context: object, stored: tuple[int, bytes]) -> object:
        checksum, data = stored
        if zlib.crc32(data) != checksum:
            raise ValueError("damaged")
        return super().rebuild(context, pickle.loads(data))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """What cannot be loaded is compiled again, and what cannot be saved is only not kept."""

    _impl_class = _WithChecksum

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        # Unpickling damaged bytes can raise anything.
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def _widest(given: types.Type) -> types.Type:
    plain = types.unliteral(given)
    return types.int64 if plain in types.signed_domain else plain


def kernel(function: Function) -> Function:
    """Compiles a function that allocates nothing, which spares it all reference counting.

    Kernels take rows by index. A row from `for row in table` is not known to be contiguous, so
    every kernel that it reached would be compiled twice.
    """
    move_list = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    compiled = numba.njit(**move_list)(function)
    # Numba would compile it once more for each constant and width of integer that a kernel passes.
    typed = compiled.get_call_template
    compiled.get_call_template = lambda given, named: typed((*map(_widest, given),), named)
    if folder := cache_folder():
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled._cache = _Cache(function)
        finally:
            numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)


def on_first_compile(announce: Callable[[], None]) -> None:
    """Calls `announce` once if a kernel has to be compiled, rather than loaded from the cache."""
    pending = [announce]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if pending:
                pending.pop()()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())


@kernel
def copy(source: Array, target: Array) -> None:
    for i in range(len(source)):
        target[i] = source[i]
