"""What the readers and writers of other programs' formats share."""

from collections.abc import Collection, Iterator

from blotbook.notation.actions import IN, Action, Leg, Move
from blotbook.notation.diagnostics import UnwritableError
from blotbook.notation.records import (
    Aside,
    Blank,
    Call,
    CubeAction,
    Discards,
    Format,
    Game,
    Holds,
    Match,
    Resigns,
    SideLine,
    Statement,
    Turn,
    Unreadable,
    Wins,
    last_said,
    with_side_lines,
)


def close_game(game: Game) -> None:
    """Settles what only the end of a game makes clear."""
    statements = game.statements
    actions = (s for s in reversed(statements) if isinstance(s, Turn | CubeAction))
    match next(actions, None), next(actions, None):
        case Turn(blank=Blank.MIDGAME) as last, _:
            last.blank = Blank.LAST
        case Turn() as last, _:
            last.is_last = isinstance(last_said(statements), Wins | Resigns)
        case CubeAction(call=Call.DROPS) as drop, CubeAction(
            call=Call.BEAVERS | Call.RACCOONS
        ) as refused:
            # Some programs let a beaver be refused, which gives up the game at the stake before it.
            refused.call, refused.value = Call.TAKES, None
            statements[statements.index(drop)] = Resigns(drop.span, drop.player, implied=True)


def change_sides(game: Game) -> None:
    """For a game in which the players have changed columns or colours."""
    if score := game.heading.score:
        game.heading.score = score[1], score[0]
    for statement in with_side_lines(game.statements):
        for role in ("player", "owner"):
            if (player := getattr(statement, role, None)) is not None:
                setattr(statement, role, player.opponent)


def is_at_match_point(match: Match, game: Game) -> bool:
    """Whether a game starts at a score at which the Crawford game is played, or those after it."""
    length, (white, black) = match.tag("Length"), game.heading.score or (0, 0)
    return white != black and str(max(white, black) + 1) == length


def has_double(game: Game) -> bool:
    return CubeAction in map(type, game.statements)


def require_classic(match: Match, format: Format, setups: Collection[str]) -> None:
    """Raises `UnwritableError` unless a plain-backgammon format can hold this match."""
    variant, setup = match.tag("Variant").lower(), match.tag("Setup").lower()
    if variant not in ("", "backgammon"):
        lacks = "held pairs and re-rolls" if match.has_held_pairs else "die faces and transfers"
        raise UnwritableError(f".{format} cannot hold a {variant} match: it has no {lacks}")
    if setup not in ("", "standard", *setups):
        raise UnwritableError(f".{format} cannot hold the {setup} setup")
    for statement in match.statements():
        line = statement.span.line
        if isinstance(statement, Unreadable):
            raise UnwritableError(f"line {line} cannot be read, and would be lost: mend it first")
        if isinstance(statement, SideLine) and not statement.is_closed:
            raise UnwritableError(f"the side line on line {line} is never closed: mend it first")
        is_variant_turn = isinstance(statement, Turn) and not _is_classic(statement)
        if is_variant_turn or isinstance(statement, Holds | Discards):
            message = f".{format} cannot hold line {line}, which is not plain backgammon"
            raise UnwritableError(message)
        if isinstance(statement, Wins) and statement.settled:
            raise UnwritableError(f".{format} cannot hold the settlement on line {line}")
    for game in match.games:
        winners = {s.player for s in game.statements if isinstance(s, Wins)}
        winners |= {s.player.opponent for s in game.statements if isinstance(s, Resigns)}
        if len(winners) > 1:
            message = f"game {game.heading.number} contradicts itself about who won or resigned"
            raise UnwritableError(f"{message}: mend it first")
    if not match.games:
        raise UnwritableError(f".{format} cannot hold a match that has a result but no games")


def is_classic_move(action: Action) -> bool:
    return isinstance(action, Move) and not (
        action.piece.place == IN or action.piece.face or any(leg.pickups for leg in action.legs)
    )


def _is_classic(turn: Turn) -> bool:
    dice = len(turn.roll.dice) == 2 and 0 not in turn.roll.dice and not turn.roll.red
    return dice and all(map(is_classic_move, turn.actions)) and not (turn.reroll or turn.missed)


def single_legs(turn: Turn) -> Iterator[tuple[int, Leg]]:
    """Each leg of a turn's moves with its source, repeats written out."""
    for move in turn.actions:
        assert isinstance(move, Move)
        sources = [move.piece.place, *(leg.to for leg in move.legs)]
        for _ in range(move.times):
            yield from zip(sources, move.legs, strict=False)


def with_takes(statements: list[Statement]) -> list[Statement]:
    """Other programs want the last beaver or raccoon to be taken in so many words."""
    written: list[Statement] = []
    for statement in statements:
        if not isinstance(statement, Aside | CubeAction):
            last = last_said(written)
            if isinstance(last, CubeAction) and last.call in (Call.BEAVERS, Call.RACCOONS):
                written.append(CubeAction(last.span, last.player.opponent, Call.TAKES))
        written.append(statement)
    return written
