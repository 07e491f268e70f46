"""A job that cannot be done as it was asked for, as opposed to a fault in a record."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Value = TypeVar("Value")
CLEAN, FAULTY, FAILED = 0, 1, 2
"""The exit statuses: no errors, errors in the records, and a run that failed."""


class Failure(ValueError):
    pass


class OptionError(Failure):
    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


@contextmanager
def as_failure(prefix: str = "") -> Iterator[None]:
    """For a call whose `ValueError` says what is wrong with the user's input."""
    try:
        yield
    except ValueError as error:
        raise Failure(f"{prefix}{error}") from error


def parsed(option: str, text: str, read: Callable[[str], Value]) -> Value:
    try:
        return read(text)
    except ValueError as error:
        raise OptionError(f"{text!r}: {error}", option) from None
