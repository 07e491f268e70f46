"""Finds the position IDs in a list of them, or in text pasted from another program or a forum."""

import re
from collections.abc import Iterator
from urllib.parse import quote_plus, unquote_plus

from blotbook.notation.blot.parser import parse_blot
from blotbook.notation.blot.writer import quote, statement_text
from blotbook.notation.diagnostics import Span, UnreadableError
from blotbook.notation.formats.position_ids import Snapshot, is_position_id, read_position_id
from blotbook.notation.records import CubeAction, Match, ToPlay

_DIGIT = "[A-Za-z0-9+/]"
# These are loose on purpose: what has only the look of an ID is named, and not passed over.
_ID = re.compile(
    rf"""(?P<blot>\bBLOT=[-\w%+/=@.~]*\w)
    | (?i:xgid)\ *[=:]\ *(?P<xg>(?=[^\s:]*[-:])[-\w:]*\w|[-a-oA-O]+)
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


def write_blot_id(question: Match) -> str:
    """A record of one position as a single word, in which no character means anything to a shell.

    Its lines are joined by slashes and escaped as in a URL.
    """
    [game] = question.games
    tags = [f"{tag.name}={quote_plus(tag.value)}" for tag in question.tags.values()]
    # `6x5` is as good as `6(5)`, and needs no escaping.
    lines = map(statement_text, (game.heading, *game.statements))
    words = (quote_plus(re.sub(r"(?<!hl|eo)\((\d+)\)", r"x\1", line), safe="@") for line in lines)
    return "BLOT=" + "/".join([*tags, *words])


def _read_blot_id(written: str, span: Span) -> Match:
    lines = []
    for part in written.removeprefix("BLOT=").split("/"):
        name, is_tag, value = map(unquote_plus, part.partition("="))
        lines.append(f"[{name} {quote(value)}]" if is_tag else name)
    matches = list(parse_blot("\n".join(lines), span.line))
    games = [game.statements for match in matches for game in match.games]
    if len(games) != 1 or not games[0] or not isinstance(games[0][-1], ToPlay | CubeAction):
        raise UnreadableError("this is not a whole BLOT ID: copy it again", line=span.line)
    matches[0].pasted = True
    return matches[0]


def _moment(snapshot: Snapshot) -> object:
    """What both kinds of ID hold."""
    return snapshot._replace(beavers=False, cube_limit=0, jacoby=False)


def read_pasted(text: str, first_line: int = 1) -> Iterator[Match]:
    """A match for each position. One that is given in both kinds of ID together counts once."""
    twin = None
    for line, written in _ids(text):
        span = Span(first_line + line, 1, 1)
        if written.startswith("BLOT="):
            yield _read_blot_id(written, span)
            continue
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
