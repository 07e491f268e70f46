"""What the readers and writers of other programs' formats share."""

from collections.abc import Sequence

from blotbook.notation.actions import BAR, Piece
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import (
    Blank,
    Call,
    CubeAction,
    Game,
    Has,
    Player,
    Remark,
    Resigns,
    Turn,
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


def read_remark(text: str) -> Remark:
    """A foreign comment. Braces around it mean that it was an annotation in a `.blot` file."""
    text = text.strip()
    if text[:1] == "{" and text.find("}") == len(text) - 1:
        return Remark(text[1:-1], braced=True)
    return Remark(f" {text}".rstrip())


def remark_lines(remark: Remark) -> list[str]:
    """The lines that `read_remark` reads back as this remark."""
    if remark.braced:
        return [f"{{{line}}}" for line in remark.text.split("\n")]
    return [remark.text.strip()]
