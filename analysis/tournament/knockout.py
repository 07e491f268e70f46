"""Recognises a knock-out by its results, and knows who is still in it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

_MOST_LIVES = 3


class Field(NamedTuple):
    """The players of one round."""

    players: set[str]
    # Those who have a counted result in it.
    finished: set[str]
    # Those who lost more of its matches than they won, since a final may be the best of three.
    beaten: set[str]


def is_knockout(fields: Sequence[Field]) -> bool:
    """Whether the winners go on without the beaten, who may have rounds of their own."""
    out, has_gone_on = set[str](), False
    for field in fields:
        if out and not field.players <= out:
            # A match for third place may share the final's round, and a few may buy back in.
            if len(out & field.players) > max(len(out) // 4, 2 if has_gone_on else 0):
                return False
            has_gone_on = True
        out |= field.beaten
    return has_gone_on or len(fields) < 2


def order_by_results(fields: Mapping[str, Field]) -> list[str]:
    """As a knock-out would have them: next is a round whose losers play in no other that is left.

    Of two such, the smaller is a preliminary. If there is none, the largest is next. The match for
    third place comes before the final, which has the one player who never lost.
    """
    left, order = dict(fields), []
    beaten = {player for field in fields.values() for player in field.beaten}

    def key(name: str) -> tuple[bool, int, bool]:
        field, others = left[name], (left[other] for other in left if other != name)
        must_wait = not field.beaten or any(field.beaten & other.players for other in others)
        size = len(field.players)
        return must_wait, -size if must_wait else size, not field.players <= beaten

    while left:
        order.append(min(left, key=key))
        del left[order[-1]]
    return order


def awaited(fields: Sequence[Field]) -> Iterator[set[str]]:
    """For each round of a knock-out, who is in it or has won through to it. A seed enters late."""
    out, through = set[str](), set[str]()
    for field in fields:
        if field.players <= out:
            yield field.players
        else:
            yield through | field.players
            through = field.finished - field.beaten
        out |= field.beaten


def out_of_lives(fields: Sequence[Field]) -> list[set[str]]:
    """Before each round, who is out of an event that allows two or three losses."""
    for lives in range(2, _MOST_LIVES + 1):
        losses, out = Counter[str](), list[set[str]]()
        for field in fields:
            out.append({player for player, count in losses.items() if count >= lives})
            if out[-1] & field.players:
                break
            losses.update(field.beaten)
        else:
            # A few absent losers may only be a league's results that are still to come.
            if out and len(out[-1]) > lives:
                return out
    return [set() for _ in fields]
