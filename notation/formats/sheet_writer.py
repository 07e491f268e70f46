"""Writes a match of any variant as a two-column score sheet."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import UnwritableError
from blotbook.notation.formats.sheet_layout import column_headings
from blotbook.notation.records import (
    BLACK,
    Closing,
    CubeAction,
    Game,
    Match,
    Player,
    Resigns,
    SideLine,
    Statement,
    Tag,
    Turn,
    Unreadable,
    Wins,
    with_side_lines,
)

_LABEL, _NARROWEST, _WIDEST, _GAP = 5, 32, 60, 3


def _cell(statement: Statement) -> str:
    text = statement_text(statement)[2:]
    if isinstance(statement, Wins) and statement.has_points:
        points = statement.points
        text = text.replace(str(points), f"{points} point{'' if points == 1 else 's'}", 1)
    is_call = isinstance(statement, CubeAction | Resigns | Wins)
    return text[0].upper() + text[1:] if is_call else text


def _game_lines(game: Game, names: list[str]) -> list[str]:
    cells = [
        _cell(s) for s in game.statements if isinstance(s, Turn) and not (s.player or s.remarks)
    ]
    right = _LABEL + min(max([_NARROWEST, *(len(cell) + _GAP for cell in cells)]), _WIDEST)
    heading, score = game.heading, game.heading.score or (0, 0)
    lines = ["", f" {statement_text(replace(heading, score=None))}"]
    lines.append(f"{f' {names[0]} : {score[0]}':<{right - _GAP}}   {names[1]} : {score[1]}")
    rows, waiting, depth = 0, "", 0
    for statement in with_side_lines(game.statements):
        player: Player | None = getattr(statement, "player", None)
        depth = max(depth + isinstance(statement, SideLine) - isinstance(statement, Closing), 0)
        if player is None or depth:
            cell = statement_text(statement) if player is None else _cell(statement)
            lines.append(" " * (right if player else _LABEL) + cell)
            waiting = waiting and "broken"
            continue
        kind = "numbered" if isinstance(statement, Turn | CubeAction) else "plain"
        if player is BLACK and waiting == kind:
            lines[-1] = f"{lines[-1]:<{right - _GAP}}   {_cell(statement)}"
        else:
            # A row that a remark has broken goes on without a new number.
            numbered = kind == "numbered" and not (player is BLACK and waiting == "broken")
            rows += numbered
            label = f"{rows}) " if numbered else ""
            indent = right if player is BLACK else _LABEL
            lines.append(label.rjust(_LABEL).ljust(indent) + _cell(statement))
        runs_on = any(not remark.braced or "\n" in remark.text for remark in statement.remarks)
        waiting = "" if player is BLACK else "broken" if runs_on else kind
    return lines


def _header_lines(match: Match) -> Iterator[str]:
    length = match.tags.get("length")
    titled = bool(match.games and length and length.value.isdigit() and not length.remarks)
    yield from (statement_text(s) for s in match.header if not (titled and s is length))
    if "variant" not in match.tags:
        yield statement_text(Tag(match.span, "Variant", "backgammon"))
    if titled:
        yield f" {match.tag('Length')} point match"


def sheet_texts(matches: Iterable[Match]) -> Iterator[str]:
    """The text of each match in turn. It takes matches from `as_sheet`."""
    for index, match in enumerate(matches):
        for statement in match.statements():
            if isinstance(statement, Unreadable):
                raise UnwritableError(f"line {statement.span.line} cannot be read: mend it first")
        names = column_headings(match)
        games = (line for game in match.games for line in _game_lines(game, names))
        text = "".join(f"{line}\n" for line in (*_header_lines(match), *games))
        yield f"\n{text}" if index else text
