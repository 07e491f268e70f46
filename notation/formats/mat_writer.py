"""Writes plain backgammon as a Jellyfish `.mat` file, laid out as GNU Backgammon expects."""

from collections.abc import Iterable, Iterator

from blotbook.notation.dates import spelled_date
from blotbook.notation.diagnostics import UnwritableError
from blotbook.notation.formats.comments import comment_lines
from blotbook.notation.formats.foreign import (
    has_double,
    is_at_match_point,
    require_classic,
    single_legs,
    with_takes,
)
from blotbook.notation.formats.mat_reader import (
    POST_CRAWFORD,
    RENAMED_TAGS,
    VARIATIONS,
    column_name,
)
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
    SideLine,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Wins,
)

_CELL_WIDTH = 33
_GNU_LONGEST_MATCH = 64
_FOREIGN_TAGS = {ours.lower(): theirs for theirs, ours in RENAMED_TAGS.items()}
_SWITCHES = ("crawford", "jacoby", "beavers", "cube")
# Free text in `.blot`, which must not come back as rules.
_LIVE_TAGS = ("variation", "beaver", POST_CRAWFORD.lower())


def tag_line(tag: Tag) -> str | None:
    name, value = tag.name.lower(), " ".join(tag.value.splitlines())
    fits_score_line = name in ("white", "black") and column_name(value) == value
    if name in ("length", "variant") or fits_score_line:
        return None
    if name in _LIVE_TAGS:
        return f'; # [{tag.name} "{value}"]'
    if name == "date":
        value = spelled_date(value, ".")
    if name in _SWITCHES and value.strip():
        value = "Off" if value.strip().lower() in ("off", "no") else "On"
    if name == "setup":
        return f'; [Variation "{VARIATIONS[value.strip().lower() or "standard"]}"]'
    if name == "cube" and value == "Off":
        return '; [CubeLimit "1"]'
    return f'; [{_FOREIGN_TAGS.get(name, tag.name)} "{value}"]'


def _cell(statement: Statement, length: int, score: tuple[int, int]) -> tuple[Player, str] | None:
    match statement:
        case Turn(player=player, roll=roll):
            legs = (
                f"{source}/{leg.to}{'*' if leg.hit else ''}"
                for source, leg in single_legs(statement)
            )
            # A blank cell is a dance, or a play that went unrecorded, but never a refusal to move.
            refusal = [] if statement.actions or statement.blank else ["Cannot Move"]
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
            return player, f" Wins {points} point{'' if points == 1 else 's'}{ending}"
        case Has() | CubeAt():
            message = f".mat cannot hold the position on line {statement.span.line}"
            raise UnwritableError(f"{message}: use .sgf or .blot")
    return None


def _game_lines(game: Game, number: int, match: Match, length: int) -> tuple[list[str], list[str]]:
    """The game's rows, and its comments. GNU Backgammon only lets comments come before a match."""
    score, names = game.heading.score or (0, 0), [*map(column_name, match.names)]
    left = f" {names[0]} : {score[0]}"
    lines = [
        "",
        f" Game {game.heading.number}",
        f"{left:<{_CELL_WIDTH + 4}} {names[1]} : {score[1]}",
    ]
    comments = []
    rows = actions = 0
    right_is_free = False
    for statement in (game.heading, *with_takes(game.statements)):
        if cell := _cell(statement, length, score):
            player, text = cell
            actions += 1
            if player is BLACK and right_is_free:
                lines[-1] = f"{lines[-1]:<{_CELL_WIDTH + 4}} {text}"
            else:
                rows += 1
                label = "" if isinstance(statement, Wins) else f"{rows})"
                indent = " " * _CELL_WIDTH if player is BLACK else ""
                lines.append(f"{label:>4} {indent}{text}")
            right_is_free = player is not BLACK
        comments += [
            f"; Game {number}, action {actions}: {text}".rstrip()
            for text in comment_lines(statement, public=False)
        ]
    return lines, comments


def _main_lines(match: Match) -> Match:
    """A side line that is left open stays, to be refused: the game may go on inside it."""
    games = []
    for game in match.games:
        kept = (s for s in game.statements if not (isinstance(s, SideLine) and s.is_closed))
        games.append(Game(game.heading, [*kept]))
    return Match(match.header, games)


def mat_texts(matches: Iterable[Match]) -> Iterator[str]:
    """The text of each match in turn."""
    for index, match in enumerate(map(_main_lines, matches)):
        require_classic(match, Format.MAT, VARIATIONS)
        lines: list[str] = []
        for statement in match.header:
            if isinstance(statement, Tag) and (line := tag_line(statement)):
                lines.append(line)
            lines += [f"; {comment}".rstrip() for comment in comment_lines(statement, public=False)]
        first = match.games[0]
        if is_at_match_point(match, first) and first.heading.crawford == has_double(first):
            lines.append(f'; [{POST_CRAWFORD} "{"Off" if first.heading.crawford else "On"}"]')
        length = int(match.tag("Length") or 0)
        if not (length or "jacoby" in match.tags):
            # Without this, each program would assume what it likes.
            lines.append('; [Jacoby "Off"]')
        games = [_game_lines(game, n, match, length) for n, game in enumerate(match.games, 1)]
        lines += [comment for _, comments in games for comment in comments]
        if index and lines and not lines[0].startswith("; ["):
            # Only a tag ends the match before, which would otherwise keep these comments.
            lines.insert(0, '; [Variation "Backgammon"]')
        if lines:
            lines.append("")
        lines.append(f" {length} point match")
        lines += [line for rows, _ in games for line in rows]
        yield ("\n" if index else "") + "".join(f"{line}\n" for line in lines)


def misreadings(match: Match) -> Iterator[str]:
    """How GNU Backgammon 1.07 reads this match otherwise, once it is a `.mat` file."""
    length = int(match.tag("Length") or 0)
    if length > _GNU_LONGEST_MATCH:
        yield f"not at all, since its longest match is to {_GNU_LONGEST_MATCH}"
    if match.tag("Setup").lower() == "longgammon":
        yield "from the standard setup"
    first = next((game for game in match.games if is_at_match_point(match, game)), None)
    if first and not first.heading.crawford:
        yield f"with game {first.heading.number} as the Crawford game"
    for game in match.games:
        cube = max((s.value or 1 for s in game.statements if isinstance(s, CubeAction)), default=1)
        for wins in (s for s in game.statements if isinstance(s, Wins) and s.points > 3 * cube):
            points = f"{3 * cube} points, not {wins.points}"
            yield f"with game {game.heading.number} resigned for {points}"


def write_mat(matches: Iterable[Match]) -> str:
    """Takes matches from `as_foreign`. Raises `UnwritableError` for what the format cannot hold."""
    return "".join(mat_texts(matches))
