"""The tidy form of a `.blot` text."""

from blotbook.analysis.referee import replay
from blotbook.analysis.transcribe import as_blot
from blotbook.notation import limits
from blotbook.notation.blot.parser import parse_blot
from blotbook.notation.blot.writer import write_blot
from blotbook.notation.diagnostics import NotARecordError, UnreadableError, UnwritableError
from blotbook.notation.records import Match


def tidy_text(matches: list[Match]) -> str:
    if not all(match.is_native for match in matches):
        raise NotARecordError("this is not a .blot file: use `blotbook convert`")
    return write_blot(as_blot(replay(match, repair=False)) for match in matches)


def require_readable(text: str, matches: list[Match]) -> None:
    """Raises `UnwritableError` unless the tidy text reads as well as the matches did."""
    unreadable = sum(len(match.unreadable) for match in matches)
    try:
        limits.check_lines(text)
        if sum(len(match.unreadable) for match in parse_blot(text)) > unreadable:
            raise UnreadableError("a line could not be read again")
    except UnreadableError as error:
        raise UnwritableError(f"its tidy form would be refused, since {error}") from error
