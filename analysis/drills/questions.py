"""A decision as a question, and the name that a log knows it by."""

from collections.abc import Iterable
from typing import NamedTuple

from blotbook.analysis.decisions import Decision, Located
from blotbook.analysis.rules.dice import Hand
from blotbook.analysis.rules.position import Side
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.themes.kinds import kind_of
from blotbook.notation.actions import Roll, pair_name, repeated
from blotbook.notation.records import Player


def _side(side: Side) -> str:
    words = [repeated(piece, count) for piece, count in side.pieces()]
    words += [f"off({side.counts[0]})", *sorted(map(str, side.charges))]
    return " ".join([*words, "hl({}) eo({})".format(*side.buttons)] if side.faces else words)


def _pairs(pairs: Hand) -> str:
    return " ".join(sorted(map(pair_name, pairs)))


class Question(NamedTuple):
    # "play", "double" or "take".
    kind: str
    table: Situation
    # None where it is not known, or where the pair is part of the answer.
    roll: Roll | None
    names: tuple[str, str]
    # Where it is from. A bare position has only its place, since nobody has played it.
    place: str
    mistakes: tuple[Located, ...] = ()

    @classmethod
    def of(cls, found: Located) -> "Question":
        decision, table = found.decision, found.decision.event.before
        kind = kind_of(decision)
        table = table._replace(doubler=table.player if kind == "take" else None, roll=None)
        return cls(kind, table, decision.roll, found.names, found.place, (found,))

    @property
    def player(self) -> Player:
        return self.table.player.opponent if self.kind == "take" else self.table.player

    @property
    def past(self) -> Decision | None:
        """What was done there in a match."""
        return self.mistakes[0].decision if self.mistakes else None

    @property
    def cost(self) -> float:
        return sum(each.decision.loss for each in self.mistakes)

    @property
    def may_double_first(self) -> bool:
        """A bare position with held pairs does not say which of the two it asks."""
        table = self.table
        return (
            self.kind == "play" and not self.mistakes and bool(table.hand) and table.is_cube_alive
        )

    @property
    def key(self) -> str:
        """All that decides the answer, from the player's side. Logs hold it, so it is frozen."""
        table, rules, us, them = self.table, self.table.rules, self.player, self.player.opponent
        # The order of two dice makes no difference, but which of them is red does.
        dice, red = self.roll or ((), ())
        roll = sorted((f"{n}r" if at in red else str(n) for at, n in enumerate(dice)), reverse=True)
        hands, aside = table.holdings
        owner = {None: "centred", us: "ours", them: "theirs"}[table.cube.owner]
        aways = "-".join(str(rules.length - table.score[each]) for each in (us, them))
        parts = {
            rules.variant.name: True,
            f"{self.kind} {''.join(roll)}".strip(): True,
            f"we have {_side(table.sides[us])}": True,
            f"they have {_side(table.sides[them])}": True,
            f"holding {_pairs(hands[us])} against {_pairs(hands[them])}": table.hand,
            rules.dice: rules.dominoes,
            f"discards {_pairs(aside or ())}": rules.discard,
            f"cube {table.cube.value} {owner}": rules.cube,
            f"{aways} away": rules.length,
            "crawford": table.crawford,
            "jacoby": rules.jacoby,
            "beavers": rules.beavers and rules.cube,
        }
        return "; ".join(
            [*(part for part, applies in parts.items() if applies), *rules.house.names]
        )


def merged(questions: Iterable[Question]) -> dict[str, Question]:
    """Each position once, by its key, with all the mistakes that were made in it."""
    found: dict[str, Question] = {}
    for question in questions:
        first = found.setdefault(key := question.key, question)
        if first is not question and question.mistakes:
            mistakes = (*first.mistakes, *question.mistakes)
            found[key] = (first if first.mistakes else question)._replace(mistakes=mistakes)
    return found
