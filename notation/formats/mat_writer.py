"""Writes plain backgammon as a Jellyfish `.mat` file, laid out as GNU Backgammon expects."""

from collections.abc import Iterable

from blotbook.notation.diagnostics import UnwritableError
from blotbook.notation.formats.foreign import comment_lines, require_classic, single_legs
from blotbook.notation.formats.mat_reader import RENAMED_TAGS, VARIATIONS
from blotbook.notation.records import (
    BLACK,
    Call,
    CubeAction,
    CubeAt,
    Format,
    Game,
    Has,
    Match,
    Player,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Wins,
)

_CELL_WIDTH = 33
_FOREIGN_TAGS = {ours.lower(): theirs for theirs, ours in RENAMED_TAGS.items()}
_SWITCHES = ("crawford", "jacoby", "beavers", "cube")


def _tag_line(tag: Tag) -> str | None:
    name, value = tag.name.lower(), " ".join(tag.value.splitlines())
    if name in ("white", "black", "length", "variant"):
        return None
    if name in _SWITCHES:
        value = "Off" if value.strip().lower() in ("off", "no") else "On"
    if name == "setup":
        return f'; [Variation "{VARIATIONS[value.strip().lower() or "standard"]}"]'
    if name == "cube" and value == "Off":
        return '; [CubeLimit "1"]'
    return f'; [{_FOREIGN_TAGS.get(name, tag.name)} "{value}"]'


def _cell(statement: Statement, length: int, score: tuple[int, int]) -> tuple[Player, str] | None:
    match statement:
        case Turn(player=player, roll=roll):
            legs = (f"{source}/{leg.to}{'*' * leg.hit}" for source, leg in single_legs(statement))
            # A blank cell is a dance, or a play that went unrecorded, but never a refusal to move.
            refusal = ["Cannot Move"] * (not statement.actions and not statement.blank)
            return player, " ".join([f"{roll}:", *legs, *refusal])
        case ToPlay(player=player, roll=thrown) if thrown:
            return player, f"{thrown}: ???"
        case CubeAction(player=player, call=Call.TAKES | Call.DROPS as call):
            return player, f" {call.title()}"
        case CubeAction(player=player, call=call, value=value):
            word = "Doubles" if call is Call.DOUBLES else "Beavers"
            return player, f" {word} => {value}" if value else f" {word}"
        case Wins(player=player, points=points):
            ending = " and the match" if length and score[player] + points >= length else ""
            return player, f" Wins {points} point{'s' * (points != 1)}{ending}"
        case Has() | CubeAt():
            line = statement.span.line
            raise UnwritableError(
                f".mat cannot hold the position on line {line}: use .sgf or .blot"
            )
    return None


def _game_lines(game: Game, number: int, match: Match, length: int) -> tuple[list[str], list[str]]:
    """The game's rows, and its comments. GNU Backgammon only lets comments come before a match."""
    score, names = game.heading.score or (0, 0), match.names
    left = f" {names[0]} : {score[0]}"
    lines = [
        "",
        f" Game {game.heading.number}",
        f"{left:<{_CELL_WIDTH + 4}} {names[1]} : {score[1]}",
    ]
    comments = []
    rows = actions = 0
    right_is_free = False
    for statement in (game.heading, *game.statements):
        if cell := _cell(statement, length, score):
            player, text = cell
            actions += 1
            if player is BLACK and right_is_free:
                lines[-1] = f"{lines[-1]:<{_CELL_WIDTH + 4}} {text}"
            else:
                rows += 1
                label = "" if isinstance(statement, Wins) else f"{rows})"
                lines.append(f"{label:>4} {'':<{_CELL_WIDTH * player}}{text}")
            right_is_free = player is not BLACK
        comments += [
            f"; Game {number}, action {actions}: {text}".rstrip()
            for text in comment_lines(statement)
        ]
    return lines, comments


def write_mat(matches: Iterable[Match]) -> str:
    """Takes matches from `as_foreign`. Raises `UnwritableError` for what the format cannot hold."""
    lines: list[str] = []
    for match in matches:
        require_classic(match, Format.MAT, VARIATIONS)
        for statement in match.header:
            if isinstance(statement, Tag) and (line := _tag_line(statement)):
                lines.append(line)
            lines += [f"; {comment}".rstrip() for comment in comment_lines(statement)]
        length = int(match.tag("Length") or 0)
        games = [_game_lines(game, n, match, length) for n, game in enumerate(match.games, 1)]
        lines += [comment for _, comments in games for comment in comments]
        lines += [*([""] if lines else []), f" {length} point match"]
        lines += [line for rows, _ in games for line in rows]
        lines.append("")
    return "\n".join(lines)
