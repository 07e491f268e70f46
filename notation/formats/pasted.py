"""Finds the position IDs in a list of them, or in text pasted from another program or a forum."""

import re
from collections.abc import Iterator

from blotbook.notation.diagnostics import Span, UnreadableError
from blotbook.notation.formats.position_ids import Snapshot, is_position_id, read_position_id
from blotbook.notation.records import Match

_DIGIT = "[A-Za-z0-9+/]"
_ID = re.compile(
    rf"""(?P<xg>XGID=[-\w:]*\w | (?<![-\w])[-a-oA-O]{{26}}:[-\w:]*\w)
    | (?<!{_DIGIT})(?P<gnu>{_DIGIT}{{14}}:{_DIGIT}{{12}})(?!{_DIGIT})
    | Position\ ID\ *:\ *(?P<position>{_DIGIT}{{14}})
      (?:\s+Match\ ID\ *:\ *(?P<match>{_DIGIT}{{12}}))?""",
    re.X,
)


def _ids(text: str) -> Iterator[tuple[int, str]]:
    """Each with its line, from 0. A position ID alone could be a word, except in a list of IDs."""
    rows = [(line, row.strip()) for line, row in enumerate(text.split("\n")) if row.strip()]
    if all(is_position_id(row) and " " not in row for _, row in rows):
        yield from rows
        return
    line = at = 0
    for found in _ID.finditer(text):
        line, at = line + text.count("\n", at, found.start()), found.start()
        yield line, ":".join(filter(None, found.groups()))


def _moment(snapshot: Snapshot) -> object:
    """What both kinds of ID hold."""
    return snapshot._replace(beavers=False, cube_limit=0, jacoby=False)


def read_pasted(text: str, first_line: int = 1) -> Iterator[Match]:
    """A match for each position. One that is given in both kinds of ID together counts once."""
    twin = None
    for line, written in _ids(text):
        span = Span(first_line + line, 1, 1)
        try:
            snapshot = read_position_id(written)
        except UnreadableError as error:
            raise UnreadableError(str(error), line=span.line) from None
        moment, is_xg = _moment(snapshot), written.count(":") > 1
        if (moment, is_xg) == twin:
            twin = None
            continue
        twin = (moment, not is_xg)
        match = snapshot.as_match(span)
        match.pasted = True
        yield match
