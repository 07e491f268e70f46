"""One moment of a game, as an immutable value."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from blotbook.analysis.rules.cube import Betting, Cube, past_limit
from blotbook.analysis.rules.dice import Hand, Holdings, check_dice
from blotbook.analysis.rules.has_lines import Sides, read_side
from blotbook.analysis.rules.position import Play, Position
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.tags import TagReader
from blotbook.analysis.rules.variants import DICE, VARIANTS, Rules, Variant
from blotbook.notation import limits
from blotbook.notation.actions import BAR, IN, Pair, Roll, new_tuple, pair_name
from blotbook.notation.blot.lines import parse_draft, parse_hand
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.formats.position_ids import USUAL_LIMIT, Snapshot, read_position_id
from blotbook.notation.records import NOWHERE, WHITE, Has, Match, Player, Score, Tag
from blotbook.notation.wording import listed

_NAMES = ("White", "Black")


class Situation(NamedTuple):
    """Everything on the table. `player` is on turn. Impossible input raises `ValueError`."""

    rules: Rules
    score: Score
    crawford: bool
    sides: Sides
    player: Player
    holdings: Holdings
    cube: Cube = Cube()
    # No turn has been played from the setup yet.
    first_turn: bool = False
    # As in `Betting`.
    doubler: Player | None = None
    raiser: Player | None = None
    # The dice, where they are part of the position, as in an ID.
    roll: Roll | None = None
    # How many turns in a row have moved no piece.
    idle: int = 0

    @classmethod
    def opening(
        cls, game: Rules | Variant | str = "backgammon", holds: Sequence[str] = ()
    ) -> "Situation":
        """Before the first turn. `holds` is White's pairs and Black's, which decide who starts."""
        rules = game if isinstance(game, Rules) else Rules.of(game)
        side = rules.starting_side()
        situation = cls(
            rules, (0, 0), False, (side, side), WHITE, Holdings.unknown(rules), first_turn=True
        )
        if holds:
            situation = situation._holding([*map(parse_hand, holds)])
            if situation.starter is None:
                raise ValueError("every pair total ties, so both players roll their pairs again")
        return situation.seen_by(situation.starter or WHITE)

    @classmethod
    def from_id(cls, text: str, holds: Sequence[str] = ()) -> "Situation":
        """From an XGID or a GNU Backgammon ID.

        `holds` is the pairs of the player on turn and of the other, and so picks the variant.
        """
        try:
            snapshot, hands = read_position_id(text), [*map(parse_hand, holds)]
        except UnreadableError as error:
            raise ValueError(str(error)) from error
        match = snapshot.as_match()
        reader = TagReader(Match([*match.header, *tags_for_hands(hands)]))
        rules, player = reader.rules(), snapshot.player
        if reader.diagnostics:
            raise ValueError(reader.diagnostics[0].message)
        sides = []
        for has in (s for s in match.games[0].statements if isinstance(s, Has)):
            with _as_value_error(has.player):
                sides.append(read_side(rules, has))
        if snapshot.cube == 1 and snapshot.owner is not None:
            raise ValueError("nobody owns a cube that shows 1")
        if why := past_limit(rules, snapshot.cube):
            raise ValueError(why)
        situation = cls(
            rules,
            snapshot.score,
            snapshot.crawford and rules.crawford,
            (sides[0], sides[1]),
            player,
            Holdings.unknown(rules),
            Cube(snapshot.cube, snapshot.owner),
            doubler=player if snapshot.doubled else None,
            roll=None if hands else snapshot.roll,
        )
        if rules.length and max(snapshot.score) >= rules.length:
            raise ValueError("the match is over at this score")
        if snapshot.doubled and (why := situation.why_no_double()):
            raise ValueError(why.format(them=_NAMES[player.opponent]))
        return situation._holding(hands[::-1] if player else hands) if hands else situation

    def _holding(self, hands: list[tuple[Pair, ...]]) -> "Situation":
        holdings = self.holdings
        for player, hand in zip(Player, hands, strict=True):
            with _as_value_error(player):
                holdings = holdings.dealt(self.rules, player, hand)
        return self._replace(holdings=holdings)

    @property
    def snapshot(self) -> Snapshot | None:
        """The position as an ID holds it. No ID has room for faces or for pieces that wait."""
        (white, black), rules = self.sides, self.rules
        if white.counts[IN] or black.counts[IN] or not rules.family.has_ids:
            return None
        # An XGID always has a limit, and its usual one stands for none.
        usual = max(USUAL_LIMIT, 2 * self.cube.value)
        limit = usual if rules.cube_limit == limits.CUBE_VALUE else rules.cube_limit
        points = (white.counts[point] - black.counts[BAR - point] for point in range(1, BAR))
        return Snapshot(
            (-black.counts[BAR], *points, white.counts[BAR]),
            *(self.player, self.roll, self.cube.value, self.cube.owner, self.score),
            *(rules.length, self.crawford, rules.jacoby, rules.beavers),
            doubled=self.doubler is not None,
            cube_limit=limit if rules.cube else 1,
        )

    @property
    def position(self) -> Position:
        """The board as the player on turn sees it."""
        return new_tuple(Position, self.sides[::-1] if self.player else self.sides)

    @property
    def hand(self) -> Hand:
        return self.holdings.hands[self.player]

    @property
    def starter(self) -> Player | None:
        """Who must play the first turn, where the rules say."""
        if self.rules.variant.white_opens:
            return WHITE
        return self.holdings.starter() if self.holdings.known else None

    @property
    def betting(self) -> Betting:
        return Betting(self.cube, self.doubler, self.raiser)

    @property
    def may_double(self) -> bool:
        return not self.why_no_double()

    @property
    def is_cube_alive(self) -> bool:
        """Whether the player on turn may double, and needs more points than the cube shows."""
        needed = self.rules.length - self.score[self.player]
        return self.may_double and (not self.rules.length or self.cube.value < needed)

    @property
    def is_deadlocked(self) -> bool:
        return self.rules.family.is_deadlocked(self.position, self.rules.house)

    def why_no_double(self) -> str:
        """Why the player on turn may not double, or nothing if they may."""
        if not self.rules.cube:
            return "this match is played without the cube"
        if self.crawford:
            return "nobody may double in the Crawford game"
        if self.first_turn:
            return "nobody may double before the game's second turn"
        if self.cube.owner is self.player.opponent:
            return f"{{them}} owns the cube, at {self.cube.value}"
        return past_limit(self.rules, 2 * self.cube.value)

    def seen_by(self, player: Player) -> "Situation":
        """The same table with this player on turn."""
        return self if player is self.player else self._replace(player=player)

    def for_roll(self, roll: Roll | None) -> "Situation":
        """A game cannot open with a double, but the plays of one can still be asked for."""
        lenient = roll and roll.is_double and not self.rules.variant.white_opens
        return self._replace(first_turn=False) if lenient else self

    def at_score(self, ours: int, theirs: int) -> "Situation":
        """With the points that the player on turn needs, and the other. Two zeros mean money.

        A player who needs one point has had the Crawford game.
        """
        length, rules = max(ours, theirs), self.rules
        if length or rules.length:
            rules = rules._replace(
                length=length, crawford=length > 1, jacoby=False, beavers=not length
            )
        score = (
            (length - theirs, length - ours) if self.player else (length - ours, length - theirs)
        )
        return self._replace(rules=rules, score=score, crawford=False)

    def with_position(self, position: Position) -> "Situation":
        us, them = position
        return self._replace(sides=(them, us) if self.player else (us, them))

    def next_turn(self, after: Position, holdings: Holdings) -> "Situation":
        """The table once the player on turn has played to this position, and holds these pairs."""
        player, us, them = self.player, after.us, after.them
        sides = (them, us) if player else (us, them)
        idle = self.idle + 1 if us.counts == self.sides[player].counts else 0
        table = self.rules, self.score, self.crawford, sides, player.opponent, holdings, self.cube
        # It is not the first turn, no double awaits an answer, and no dice are rolled.
        return new_tuple(Situation, (*table, False, None, None, None, idle))

    def with_betting(self, betting: Betting) -> "Situation":
        return self._replace(cube=betting.cube, doubler=betting.doubler, raiser=betting.raiser)

    def possible_rolls(self) -> list[Roll]:
        """The held pairs that are known, or else everything that could be rolled."""
        if self.hand:
            return [Roll(pair) for pair in dict.fromkeys(self.hand) if pair]
        if self.first_turn and self.rules.variant.white_opens:
            return [Roll((die,)) for die in range(1, 7)]
        return [Roll(pair) for pair in DICE["dice"] if not (self.first_turn and pair[0] == pair[1])]

    def rolls(self, roll: Roll | None = None, names: tuple[str, str] = _NAMES) -> list[Roll]:
        """What is to be played: this roll if the player can have it, or else each held pair."""
        roll = roll or self.roll
        if roll is None:
            return self.possible_rolls() if self.hand else []
        with _as_value_error(self.player, names):
            check_dice(self.rules.variant, roll, first_turn=self.first_turn)
            if self.hand:
                self.holdings.picked(self.player, roll.pair)
            self.rules.family.marked_roll(self.position, roll)
        return [self.rules.family.plain_roll(roll)]

    def legal_plays(self, roll: Roll | None = None) -> Iterator[Play]:
        """The plays of a roll or, without one, of every held pair."""
        if not (rolls := self.rolls(roll)):
            raise ValueError("the roll is not known")
        return (play for each in rolls for play in self.rules.legal_plays(self.position, each))

    def play_text(self, play: Play) -> str:
        return self.rules.play_text(self.position, play)

    def parse_play(
        self, text: str, roll: Roll | None = None, names: tuple[str, str] = _NAMES
    ) -> Play:
        """A play such as "61: 13/7 8/7". Its roll may be left out wherever only one would do."""
        draft = parse_draft(text)
        if not (rolls := self.rolls(draft.roll or roll, names)):
            raise ValueError('the roll is not known: write it into the play, as in "61: 13/7 8/7"')
        rulings = [self.rules.judge(self.position, each, draft.actions or ()) for each in rolls]
        plays = [ruling.play for ruling in rulings if ruling.play]
        if len(plays) > 1:
            pairs, example = listed((play.roll for play in plays), "or"), f"{plays[0].roll}: {text}"
            raise ValueError(f'that play could use {pairs}: say which, as in "{example}"')
        if not plays:
            fouls = (
                f"with {each}, {ruling.foul.worded(names, self.player)}"
                for each, ruling in zip(rolls, rulings, strict=True)
                if ruling.foul
            )
            raise ValueError(f"that play is illegal: {'; '.join(fouls)}")
        return plays[0]

    def __repr__(self) -> str:
        dice = " ".join(map(pair_name, self.hand)) or self.roll or ""
        turn = f"{self.player.letter} to play {dice}".strip()
        return f"<Situation {self.rules.variant.name}, {turn}>"


@contextmanager
def _as_value_error(player: Player, names: tuple[str, str] = _NAMES) -> Iterator[None]:
    try:
        yield
    except Foul as foul:
        raise ValueError(foul.worded(names, player)) from foul


def tags_for_hands(hands: list[tuple[Pair, ...]]) -> list[Tag]:
    """The variant and the dice that these pairs belong to."""
    if not hands:
        return []
    by_pairs = {variant.pairs: name for name, variant in VARIANTS.items()}
    if len(hands[0]) not in by_pairs:
        raise ValueError("a player holds one to three pairs")
    dominoes = any(0 in pair for hand in hands for pair in hand)
    tags = {"Variant": by_pairs[len(hands[0])], "Dice": "dominoes" if dominoes else "dice"}
    return [Tag(NOWHERE, name, value) for name, value in tags.items()]
