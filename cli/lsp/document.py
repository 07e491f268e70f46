"""One version of a text that an editor has open."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cached_property, partial
from threading import Event

from lsprotocol.types import Position, Range, TextEdit
from pygls.workspace import PositionCodec

from blotbook.analysis.referee import replay
from blotbook.analysis.replay.results import MatchReplay
from blotbook.notation.diagnostics import Diagnostic, Span, UnreadableError
from blotbook.notation.formats.registry import parse
from blotbook.notation.records import Match


class Document:
    """Spans count lines and characters from 1. Editors count from 0, in units of their choice."""

    def __init__(self, source: str, codec: PositionCodec) -> None:
        self._codec, self._newline = codec, "\r\n" if "\r\n" in source else "\n"
        self.lines = re.split(r"\r\n?|\n", source)
        # A byte-order mark keeps its column.
        self.text = "\n".join(self.lines).replace("\ufeff", " ")
        self.is_outdated = Event()
        self.repaired: list[MatchReplay] | None = None

    @cached_property
    def _read(self) -> tuple[list[Match], Diagnostic | None]:
        matches = []
        try:
            for match in parse(self.text) if self.text.strip() else ():
                matches.append(match)
        except UnreadableError as error:
            return matches, error.diagnostic
        return matches, None

    @property
    def matches(self) -> list[Match]:
        return self._read[0]

    @property
    def refusal(self) -> Diagnostic | None:
        """Why the text could not be read to its end."""
        return self._read[1]

    def _replayed(self, *, repair: bool) -> Iterator[MatchReplay]:
        for match in self.matches:
            if not self.is_outdated.is_set():
                yield replay(match, repair=repair, stop=self.is_outdated)

    @cached_property
    def _as_written(self) -> list[MatchReplay]:
        return [*self._replayed(repair=False)]

    def replays(self) -> list[MatchReplay]:
        """With repairs, once those have been sought."""
        return self.repaired or self._as_written

    def repair(self) -> None:
        if self.repaired is None:
            with suppress(CancelledError):
                self.repaired = [*self._replayed(repair=True)]

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def units(self, line: int, column: int) -> int:
        return int(self._codec.client_num_units(self.line(line)[: column - 1]))

    def range(self, span: Span) -> Range:
        start, end = (Position(span.line - 1, self.units(span.line, at)) for at in span[1:])
        return Range(start, end)

    def place(self, position: Position) -> tuple[int, int]:
        """The line and the column."""
        line = position.line + 1
        columns = range(1, len(self.line(line)) + 2)
        return line, 1 + bisect_left(columns, position.character, key=partial(self.units, line))

    def replacing(self, first: int, last: int, text: str | None) -> TextEdit:
        """An edit of whole lines. None deletes them."""
        end = Position(last - 1, self.units(last, len(self.line(last)) + 1))
        if text is None and last < len(self.lines):
            end = Position(last, 0)
        return TextEdit(
            Range(Position(first - 1, 0), end), (text or "").replace("\n", self._newline)
        )
