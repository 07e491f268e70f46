"""Reads what a paper sheet has above and below its moves, such as `White: Ana` and `Round 2`."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from blotbook.notation.blot.habits import readable
from blotbook.notation.blot.lines import lift_remarks
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.boards import SETUPS
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import (
    Aside,
    Heading,
    Match,
    Remark,
    Statement,
    Tag,
    Wins,
    last_said,
    syntax_error,
)
from blotbook.notation.wording import with_plain_spaces

_LABELS = {
    "Event": "event|tournament",
    "Site": "site|venue",
    "Length": "match to|played to|match length|length",
    "Result": "result|final score",
    "House": "house rules?|house",
    "Signed": "signed|signatures?",
    **{name: name for name in ("Round", "Date", "Sheet", "Variant", "Setup", "Dice", "Stock")},
    **{name: name for name in ("White", "Black", "Game", "Score", "Winner", "Points")},
}
_PLAYERS, _FOOTER = {"White", "Black"}, {"Winner", "Points", "Signed", "Result"}
# A field starts a line or follows a gap, unless a colon or a number shows it to be one.
_GAP = r"(?:^|(?<=\s\s)|(?<=[\t|,;])|(?<=[|,;] )|(?<=^ ))"
_ENDS = r"(?=\s*$|\s\s|[\t|,;]|[ ](?:game|sheet)\b)"
_KNOWN = "|".join(_LABELS.values())
_FIELD = re.compile(
    rf"""{_GAP}(?P<variant>(?:(?:single|double|triple)[- ]choice|(?:dice[ ])?power[- ]transfer)
        (?:[ ]backgammon)?|backgammon)(?:[ ]\((?P<extras>[\w ,-]+)\))?{_ENDS}
    | {_GAP}(?P<length>\d{{1,3}}[- ]points?[ ]match|money[ ]session){_ENDS}
    | \b(?P<labelled>{_KNOWN.replace(" ", "[ ]")})[ ]*[:=]
    | (?P<bare>{_GAP}(?:{_KNOWN.replace(" ", "[ ]")})(?![^\s|])
        |\b(?:round|game|sheet|score|points|match[ ]to)(?=[ ]\d+(?:\s|$|[|,;]))
        |(?:(?<=score[ ]\d[ ])|(?<=score[ ]\d\d[ ]))(?:white|black)\b|(?<=\d[ ])(?:date|signed)\b)
    | {_GAP}(?P<other>[^\W\d]\w*(?:[ ]\w+)?):""",
    re.I | re.X,
)
_COLUMN_TITLES = re.compile(
    r"(?:[\s|]*+(?:(?:white|black)['’]s play|re-?roll|roll|pair|dice))+[\s|]*", re.I
)
# With these in it, a line is a turn or a call that has a slip, or it gives the score.
_PLAY = re.compile(
    r"^\d\d?\b|^(holds?|has|to play|(re)?doubl|tak|drop|pass|beaver|resign|win)e?s?\b", re.I
)
_MOVE = re.compile(r"\b[0-6]-?[0-6]:?\s+\w+/\w")
_SCORE_LINE = re.compile(r"[^:]*:\s*\d+\s[^:]*:\s*\d+\s*")
_WORDY = re.compile(r"[\s|]*+[^\W\d]{2}")
_LONGEST_HEADER = 40


class _Field(NamedTuple):
    # Empty for text that has no label, such as a title.
    name: str
    value: str
    span: Span
    # It has a colon, or could be nothing but a field.
    is_plain: bool = True


def _field(name: str, text: str, line: int, start: int, end: int, plain: bool = True) -> _Field:
    value = text[start:end].strip(" \t|,;_")
    column = text.index(value, start) + 1
    if name in _PLAYERS and re.fullmatch(r"\(.*\)", value):
        value = value[1:-1]
    return _Field(name, value, Span(line, column, column + len(value)), plain)


def _title_fields(found: re.Match[str], line: int) -> Iterator[_Field]:
    """Those of a title such as `Triple-Choice Backgammon (nackgammon, dominoes)`."""
    is_usual = found["variant"].lower() == "backgammon"
    start, end = found.span("variant")
    yield _field("Variant", found.string, line, start, start if is_usual else end)
    start, end = found.span("extras")
    for word in re.compile(r"[\w-]+").finditer(found.string, max(start, 0), max(end, 0)):
        if word[0].lower() not in SETUPS and not word[0].lower().startswith("dominoes"):
            yield _field("House", found.string, line, word.start(), end)
            return
        name = "Setup" if word[0].lower() in SETUPS else "Dice"
        yield _field(name, found.string, line, *word.span())


def _fields(text: str, line: int) -> list[_Field]:
    starts: list[re.Match[str]] = []
    for found in _FIELD.finditer(text):
        # A value may itself be a label's word, as in `White: Black`.
        follows_label = starts and starts[-1]["labelled"]
        is_value = follows_label and not text[starts[-1].end() : found.start()].strip(" \t|")
        if not is_value or found["labelled"] or found["other"]:
            starts.append(found)
    ends = [*(found.start() for found in starts), len(text)]
    fields = [_field("", text, line, 0, ends[0])]
    for found, end in zip(starts, ends[1:], strict=True):
        label = found["labelled"] or found["bare"] or found["other"]
        if found["variant"]:
            fields += _title_fields(found, line)
        elif found["length"]:
            fields.append(_field("Length", text, line, *found.span()))
        known = (name for name, shape in _LABELS.items() if re.fullmatch(shape, label or "", re.I))
        name = next(known, label or "")
        is_plain = not (found["bare"] and name in _PLAYERS)
        fields.append(_field(name, text, line, found.end(), end, is_plain))
    return [field for field in fields if field.name or field.value]


def _is_sound(field: _Field) -> bool:
    if field.name in _PLAYERS or field.name == "Winner":
        return not (_PLAY.match(field.value) or re.search(r":|\s{3}|[\t|]", field.value))
    if field.name in ("Game", "Score", "Points"):
        return bool(re.fullmatch(r"(\d{1,6}( ?[-–:] ?\d{1,6}| of \d+)?)?", field.value))
    return True


def _line_fields(text: str, line: int) -> list[_Field] | None:
    """None for a line that is no part of a header or a footer."""
    bare, remarks = lift_remarks(text)
    if _COLUMN_TITLES.fullmatch(bare):
        return []
    if _MOVE.search(bare) or re.search(r"[\[{\n]|^[\s|]*\d+[.)]|^\s*;", bare):
        return None
    fields = _fields(bare, line)
    names = {field.name for field in fields} - {""}
    only_players = not (names - _PLAYERS) & _LABELS.keys()
    is_filled_in = any(field.name and field.value for field in fields)
    if only_players and (_SCORE_LINE.fullmatch(bare) or not is_filled_in):
        return None
    if not names or not all(map(_is_sound, fields)):
        return None
    return fields + [_Field("", remark.text.strip(), fields[0].span) for remark in remarks]


def _comment(field: _Field) -> Aside:
    text = f" {field.name}: {field.value}" if field.name else f" {field.value}"
    return Aside(field.span, remarks=(Remark(text),))


def _numbers(field: _Field) -> list[int]:
    return [*map(int, re.findall(r"\d{1,9}", field.value))]


def _heading(fields: list[_Field], written: Heading | None, number: int) -> Heading | None:
    """Each player's `Score` follows their name."""
    scores: dict[str, int] = {}
    player, span = "White", written.span if written else None
    for field in (each for each in fields if each.value):
        if field.name in _PLAYERS:
            player = field.name
        elif field.name == "Game":
            number, span = _numbers(field)[0], span or field.span
        elif field.name == "Score":
            points, span = _numbers(field), span or field.span
            sides = ("White", "Black") if len(points) == 2 else (player,)
            scores |= zip(sides, points, strict=True)
    if span is None:
        return None
    heading = written or Heading(span, number)
    if len(scores) == 2:
        heading.score = scores["White"], scores["Black"]
    return heading


def _footer(fields: list[_Field], text: str, scribe: Scribe) -> Iterator[Statement]:
    values = {field.name: field for field in fields if field.value}
    if result := values.get("Result"):
        scribe.match.header.append(Tag(result.span, "Result", result.value))
    if winner := values.get("Winner"):
        player, points = scribe.called(winner.value), values.get("Points")
        if player is None:
            message = f"`{winner.value[:30]}` is neither player"
            yield syntax_error(winner.span, text, message)
        else:
            won = _numbers(points)[0] if points else 0
            yield Wins(winner.span, player, won, has_points=bool(points))
    yield from (_comment(values[name]) for name in ("Signed", "") if name in values)


def _is_mid_game(match: Match, fields: list[_Field]) -> bool:
    """Whether this is a later sheet of the game that the last one left unfinished."""
    numbers = {f.name: _numbers(f)[:1] for f in fields if f.name in ("Game", "Sheet")}
    if not match.games or numbers.get("Sheet", []) <= [1]:
        return False
    last = match.games[-1]
    is_same = numbers.get("Game") == [last.heading.number]
    return is_same and not isinstance(last_said(last.statements), Wins)


def _goes_on(match: Match, tags: list[Tag], heading: Heading | None, is_mid_game: bool) -> bool:
    """Whether this header is on the next sheet of the same match."""
    is_later = is_mid_game or (heading and (heading.number > 1 or any(heading.score or ())))
    agreed = (match.tag(tag.name).casefold() in ("", tag.value.casefold()) for tag in tags)
    return bool(match.games and is_later and all(agreed))


class Paper:
    """It reads a header whole, since a sheet may ask for the game before the players."""

    def __init__(self, text: str, first_line: int) -> None:
        self._text, self._first_line = text, first_line
        self._read_to = 0

    @cached_property
    def _lines(self) -> list[str]:
        return with_plain_spaces(self._text).split("\n")

    def read(self, text: str, line: int, scribe: Scribe) -> list[Statement] | None:
        """None for a line that is no part of a header or a footer."""
        if line <= self._read_to:
            return []
        text = with_plain_spaces(text)
        if not (_WORDY.match(text) and _FIELD.search(text)) or readable(text, line, scribe):
            return None
        if (fields := _line_fields(text, line)) is None:
            return None
        match = scribe.match
        begun = any(last_said(game.statements) for game in match.games[:1])
        if not fields or (begun and {field.name for field in fields} - {""} <= _FOOTER):
            return [*_footer(fields, text, scribe)]
        fields, last = self._header(line, scribe)
        sure = [field for field in fields if field.name in _LABELS and field.is_plain]
        # Among the turns, one `White: ...` is far likelier to be a slip.
        if not sure or (begun and (len(sure) == 1 or not fields[0].name)):
            return None
        self._read_to = last
        return [*self._statements(fields, match)]

    def _header(self, first: int, scribe: Scribe) -> tuple[list[_Field], int]:
        """The fields from a line on, and the last line that has any."""
        fields, last, start = list[_Field](), first, first - self._first_line
        for line, text in enumerate(self._lines[start : start + _LONGEST_HEADER], first):
            if not text.strip(" \t,"):
                continue
            said, more = readable(text, line, scribe), _line_fields(text, line)
            if more is None or not (said is None or isinstance(said, Heading)):
                break
            fields, last = fields + more, line
        return fields, last

    def _statements(self, fields: list[_Field], match: Match) -> Iterator[Statement]:
        has_empty_game = match.games and not match.games[-1].statements
        written = match.games.pop().heading if has_empty_game else None
        heading = _heading(fields, written, len(match.games) + 1)
        filled = [field for field in fields if field.value and field.name not in ("Game", "Score")]
        is_remark = ("", "Sheet", "Signed", "Winner", "Points")
        tags = [Tag(f.span, f.name, f.value) for f in filled if f.name not in is_remark]
        winners = (Scribe(Match([*tags])).called(f.value) for f in filled if f.name == "Winner")
        if (winner := next(winners, None)) is not None and all(t.name != "Result" for t in tags):
            tags.append(Tag(filled[-1].span, "Result", f"{winner.letter} wins"))
        is_mid_game = _is_mid_game(match, fields)
        if _goes_on(match, tags, heading, is_mid_game):
            match.header += [tag for tag in tags if not match.tag(tag.name)]
            heading = None if is_mid_game else heading
        else:
            yield from tags
        yield from (_comment(field) for field in filled if field.name in is_remark)
        if heading:
            yield heading
