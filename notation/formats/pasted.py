"""Finds the position IDs in a list of them, or in text pasted from another program or a forum."""

import re
from collections.abc import Iterator

from blotbook.notation.diagnostics import Span, UnreadableError
from blotbook.notation.formats.position_ids import Snapshot, is_position_id, read_position_id
from blotbook.notation.records import Match

_DIGIT = "[A-Za-z0-9+/]"
# These are loose on purpose: what has only the look of an ID is named, and not passed over.
_ID = re.compile(
    rf"""(?i:xgid)\ *[=:]\ *(?P<xg>(?=[^\s:]*[-:])[-\w:]*\w|[-a-oA-O]+)
    | (?<![-\w])(?P<bare>[-a-oA-O]{{18,32}}:[-\w]*:[-\w:]*\w)
    | (?i:position\ *id)\ *[:=]?\ *(?P<position>{_DIGIT}{{10,}}+(?::{_DIGIT}+)?)
    | (?i:match\ *id)\ *[:=]?\ *(?P<match>(?!\d+\b){_DIGIT}{{9,}})
    | (?<!{_DIGIT})(?P<gnu>{_DIGIT}{{14}}[:\ ](?=.{{0,11}}AA){_DIGIT}{{12}}(?!{_DIGIT})
        |{_DIGIT}{{12,16}}:{_DIGIT}{{9,14}}(?!{_DIGIT}))
    | (?<!{_DIGIT})(?=(?:[a-z0-9+/]*[A-Z]){{4}})(?={_DIGIT}*(?:[a-z0-9]|AAA))
        (?:(?P<unlabelled>{_DIGIT}{{13}}[AQgw])|(?P<following>{_DIGIT}{{12}}))(?!{_DIGIT})
    | (?P<other>\bOGID\ *[=:]\ *\w+:\S*)""",
    re.X,
)
_WRAPPED = re.compile(r"(?<=[-:\w])[\u200b-\u200d\u2060\xad]+|[`*]")


def _as_typed(text: str) -> str:
    """Undoes what mail programs, forums and word processors do to an ID."""
    text = _WRAPPED.sub("", re.sub(r"[^\S\n]", " ", text))
    return re.sub("[‐‑‒–−]", "-", text).replace("—", "--")


def _ids(text: str) -> Iterator[tuple[int, str]]:
    """Each with its line, from 0. A position ID alone could be a word, except in a list of IDs."""
    rows = [row.strip("> ") for row in _as_typed(text).split("\n")]
    is_list = all(is_position_id(row) or _ID.fullmatch(row) for row in rows if row)
    # A Position ID and a Match ID belong together, in either order.
    half: tuple[int, str, str] | None = None
    for line, row in enumerate(rows):
        found = [(each.lastgroup or "", each[each.lastgroup or 0]) for each in _ID.finditer(row)]
        for kind, written in found or ([("gnu", row)] if is_list and row else []):
            # Without its label, a Match ID is known only by coming after a Position ID.
            if kind == "following" and not (half and half[1] == "position"):
                continue
            kind = {"unlabelled": "position", "following": "match"}.get(kind, kind)
            if half and {half[1], kind} == {"position", "match"}:
                halves = {half[1]: half[2], kind: written}
                yield half[0], f"{halves['position']}:{halves['match']}"
                half = None
                continue
            yield from _alone(half)
            if kind in ("position", "match") and ":" not in written:
                half = line, kind, written
            else:
                half = None
                yield line, written.replace(" ", ":")
    yield from _alone(half)


def _alone(half: tuple[int, str, str] | None) -> Iterator[tuple[int, str]]:
    if half:
        line, kind, written = half
        yield line, written if kind == "position" else f":{written}"


def has_position_id(text: str) -> bool:
    """Whether a text has an ID in it, or something like one."""
    return is_position_id(text.strip()) or any(_ids(text))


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
