"""What the readers and writers of other programs' formats share."""

import re
from collections.abc import Collection, Iterator, Sequence

from blotbook.notation.actions import BAR, IN, Leg, Move, Piece
from blotbook.notation.diagnostics import Span, UnwritableError
from blotbook.notation.records import (
    Aside,
    Blank,
    Call,
    CubeAction,
    Format,
    Game,
    Has,
    Holds,
    Match,
    Player,
    Remark,
    Resigns,
    Statement,
    Turn,
    Unreadable,
)


def close_game(game: Game) -> None:
    """Settles what only the end of a game makes clear."""
    actions = [s for s in game.statements if isinstance(s, Turn | CubeAction)]
    match actions[-2:]:
        case [*_, Turn(blank=Blank.MIDGAME) as last]:
            last.blank = Blank.LAST
        case [CubeAction(call=Call.BEAVERS) as beaver, CubeAction(call=Call.DROPS) as drop]:
            # Some programs let a beaver be refused, which gives up the game at the doubled stake.
            beaver.call, beaver.value = Call.TAKES, None
            game.statements[game.statements.index(drop)] = Resigns(drop.span, drop.player)


def has_line(span: Span, player: Player, counts: Sequence[int]) -> Has:
    """A `has` line from counts by place, in the player's own numbering."""
    pieces = ((Piece(place), counts[place]) for place in range(BAR, 0, -1))
    return Has(span, player, tuple((piece, count) for piece, count in pieces if count > 0))


def mirrored(board: Sequence[int]) -> tuple[int, ...]:
    """A signed board, as in `Turn.outcome`, from the other side."""
    return tuple(-count for count in reversed(board))


def require_classic(match: Match, format: Format, setups: Collection[str]) -> None:
    """Raises `UnwritableError` unless a plain-backgammon format can hold this match."""
    variant, setup = match.tag("Variant").lower(), match.tag("Setup").lower()
    if variant not in ("", "backgammon"):
        lacks = "held pairs and re-rolls" if "choice" in variant else "die faces and transfers"
        raise UnwritableError(f".{format} cannot hold a {variant} match: it has no {lacks}")
    if setup not in ("", "standard", *setups):
        raise UnwritableError(f".{format} cannot hold the {setup} setup")
    for statement in match.statements():
        line = statement.span.line
        if isinstance(statement, Unreadable):
            raise UnwritableError(f"line {line} cannot be read, and would be lost: mend it first")
        if isinstance(statement, Holds) or (
            isinstance(statement, Turn) and not _is_classic(statement)
        ):
            raise UnwritableError(
                f".{format} cannot hold line {line}, which is not plain backgammon"
            )
    if not match.games:
        raise UnwritableError(f".{format} cannot hold a match that has a result but no games")


def _is_classic(turn: Turn) -> bool:
    dice = len(turn.roll.dice) == 2 and 0 not in turn.roll.dice and not turn.roll.red
    moves = all(
        isinstance(move, Move)
        and move.piece.place != IN
        and not (move.piece.face or any(leg.pickups for leg in move.legs))
        for move in turn.actions
    )
    return dice and moves and not (turn.reroll or turn.missed)


def single_legs(turn: Turn) -> Iterator[tuple[int, Leg]]:
    """Each leg of a turn's moves with its source, repeats written out."""
    for move in turn.actions:
        assert isinstance(move, Move)
        sources = [move.piece.place, *(leg.to for leg in move.legs)]
        for _ in range(move.times):
            yield from zip(sources, move.legs, strict=False)


def comment_lines(statement: Statement) -> list[str]:
    """A statement's remarks as comments, after one such as `W ?!` for its mark and `stands`."""
    lines = []
    if isinstance(statement, Turn | CubeAction):
        stands = isinstance(statement, Turn) and statement.stands
        if verdict := " ".join(filter(None, (statement.mark, "stands" * stands))):
            lines.append(f"{statement.player.letter} {verdict}")
    for remark in statement.remarks:
        rows = remark.text.split("\n")
        lines += [f"{{{row}}}" if remark.braced else row.strip() for row in rows]
    return lines


def take_comment(statements: list[Statement], span: Span, text: str) -> None:
    """Adds a foreign comment, reading back what `comment_lines` wrote."""
    text = text.strip()
    verdict = re.fullmatch(r"([WB])(?= .)(?: ([!?]{1,2}))?( stands)?", text)
    actions = (s for s in reversed(statements) if isinstance(s, Turn | CubeAction))
    if verdict and (last := next((s for s in actions if s.player.letter == verdict[1]), None)):
        last.mark = verdict[2] or ""
        if isinstance(last, Turn):
            last.stands = bool(verdict[3])
    elif text[:1] == "{" and text.count("{") == 1 and text.find("}") == len(text) - 1:
        statements.append(Aside(span, remarks=(Remark(text[1:-1], braced=True),)))
    else:
        statements.append(Aside(span, remarks=(Remark(f" {text}".rstrip()),)))
