"""What can be rolled, the pairs that players hold, and the dominoes' stock."""

from typing import NamedTuple

from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.variants import DICE, Rules, Variant
from blotbook.notation.actions import Pair, Roll, pair_name
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import BLACK, WHITE, Player
from blotbook.notation.wording import counted, listed

Hand = tuple[Pair | None, ...]
"""One player's pairs. None is a pair that the record has not shown."""


def totals(hand: Hand) -> list[int]:
    return sorted((sum(pair) for pair in hand if pair), reverse=True)


class Holdings(NamedTuple):
    hands: tuple[Hand, Hand] = ((), ())
    # Played dominoes that are set aside under `Stock "discard"`, or None once that is unknown.
    aside: tuple[Pair, ...] | None = ()

    @classmethod
    def unknown(cls, rules: Rules) -> "Holdings":
        hand = (None,) * rules.variant.pairs
        return cls((hand, hand))

    @property
    def known(self) -> bool:
        return None not in self.hands[WHITE] and None not in self.hands[BLACK]

    def starter(self) -> Player | None:
        """Who starts by C2, or None after a full tie."""
        white, black = map(totals, self.hands)
        return None if white == black else WHITE if white > black else BLACK

    def with_hand(self, player: Player, hand: Hand) -> "Holdings":
        white, black = self.hands
        return Holdings((white, hand) if player else (hand, black), self.aside)

    def dealt(self, rules: Rules, player: Player, pairs: tuple[Pair, ...]) -> "Holdings":
        """The holdings once a player has these pairs (C1, C11)."""
        wanted = rules.variant.pairs
        if len(pairs) != wanted:
            message = f"in {rules.variant.title} a player holds {counted(wanted, 'pair')}"
            raise Foul(Code.BAD_HOLDING, f"{message}, not {len(pairs)}")
        holdings = self.with_hand(player, ())
        for pair in pairs:
            holdings._check_available(rules, player, pair, Code.BAD_HOLDING)
            holdings = holdings.with_hand(player, (*holdings.hands[player], pair))
        return holdings

    def discarded(self, rules: Rules, tiles: tuple[Pair, ...]) -> "Holdings":
        """The holdings once these dominoes, and no others, are set aside."""
        if not rules.discard:
            message = 'only dominoes are set aside, and only under [Stock "discard"]'
            raise Foul(Code.BAD_HOLDING, message)
        for count, tile in enumerate(tiles):
            earlier = Holdings(self.hands, tiles[:count])
            earlier._check_available(rules, WHITE, tile, Code.BAD_HOLDING)
        # The last tile of the stock brings all the others back (C12).
        if len(tiles) + 2 * rules.variant.pairs > len(DICE[rules.dice]):
            raise Foul(Code.BAD_HOLDING, "with these set aside, too few tiles are left to hold")
        return Holdings(self.hands, tiles)

    def picked(self, player: Player, pair: Pair) -> "Holdings":
        """The holdings without the pair that is played. An unknown pair becomes an unheld one."""
        hand = self.hands[player]
        if pair not in hand and None not in hand:
            held = listed(map(pair_name, hand))
            raise Foul(Code.ROLL_NOT_HELD, f"{{us}} holds {held}, not {pair_name(pair)}")
        index = hand.index(pair if pair in hand else None)
        return self.with_hand(player, hand[:index] + hand[index + 1 :])

    def put_back(self, rules: Rules, pair: Pair) -> "Holdings":
        """The holdings once the played pair is out of the way of the next draw (C12)."""
        if not rules.discard or self.aside is None:
            return self
        aside = (*self.aside, pair)
        emptied = len(aside) + sum(map(len, self.hands)) >= len(DICE[rules.dice])
        return Holdings(self.hands, () if emptied else aside)

    def drawn(self, rules: Rules, player: Player, pair: Pair | None) -> "Holdings":
        if pair and (rules.dominoes or not pair[1]):
            self._check_available(rules, player, pair, Code.BAD_ROLL)
        return self.with_hand(player, (*self.hands[player], pair))

    def stock(self, rules: Rules) -> list[Pair]:
        """The dominoes that can be drawn."""
        gone = {*self.hands[WHITE], *self.hands[BLACK], *(self.aside or ())}
        return [tile for tile in DICE[rules.dice] if tile not in gone]

    def draws(self, rules: Rules) -> dict[Pair, int]:
        """The pairs that a re-roll can be, each with how likely it is against the others."""
        if rules.dominoes:
            return dict.fromkeys(self.stock(rules), 1)
        return {(high, low): 1 if high == low else 2 for high, low in DICE["dice"]}

    def _check_available(self, rules: Rules, player: Player, pair: Pair, code: Code) -> None:
        name = pair_name(pair)
        if not rules.dominoes:
            if not pair[1]:
                raise Foul(code, f'{name} has a blank, which needs [Dice "dominoes"]')
            return
        if pair not in DICE[rules.dice]:
            raise Foul(Code.TILE_UNAVAILABLE, f"{name} has a blank, and this set has none")
        for tiles, where in (
            (self.hands[player], "{us} already holds it"),
            (self.hands[player.opponent], "{them} holds it"),
            (self.aside or (), "it was played and set aside"),
        ):
            if pair in tiles:
                raise Foul(Code.TILE_UNAVAILABLE, f"the {name} tile is not in the stock: {where}")


def check_dice(variant: Variant, roll: Roll, *, first_turn: bool) -> None:
    """Raises `Foul` unless a turn of this variant can be rolled like this."""
    if first_turn and variant.white_opens:
        if len(roll.dice) != 1:
            raise Foul(Code.OPENING_ROLL, "the first turn throws one die")
    elif len(roll.dice) != 2:
        raise Foul(Code.OPENING_ROLL, "this turn needs two dice")
    if not set(roll.dice) <= set(range(7)):
        raise Foul(Code.BAD_ROLL, "a die shows 1 to 6")
    if 0 in roll.dice and not variant.pairs:
        raise Foul(Code.BAD_ROLL, "a die shows 1 to 6: only dominoes have blanks")
    if roll.red and not variant.family.red_dice:
        raise Foul(Code.BAD_ROLL, "only power-transfer has red dice")
    if first_turn and roll.is_double and not variant.pairs:
        raise Foul(Code.OPENING_ROLL, "the opening roll is one die each, and is never a double")
