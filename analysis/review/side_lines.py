"""The engine's view of an author's side lines. It is for show, and enters no rating."""

from collections.abc import Iterator
from functools import partial
from random import Random

from blotbook.analysis.decisions import Decision, Option
from blotbook.analysis.engine.advice import Chances
from blotbook.analysis.replay.results import Event, GameReplay
from blotbook.analysis.review.gradable import with_pairs_revealed
from blotbook.analysis.review.grading import saved_grades
from blotbook.analysis.rules.dealing import draw_pair
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.variants import Rules
from blotbook.analysis.store.answers import grading_question, packed, remembered, unpacked
from blotbook.notation.records import Player

_DEALS = 72


def _deals(rules: Rules, holdings: Holdings) -> Iterator[tuple[Holdings, int]]:
    """Ways to fill in the unknown pairs, with their weights: all for one pair, or else a sample."""
    holders = [player for player in Player for pair in holdings.hands[player] if pair is None]
    for player in Player:
        holdings = holdings.with_hand(player, tuple(filter(None, holdings.hands[player])))
    if len(holders) == 1:
        for pair, weight in holdings.draws(rules).items():
            yield holdings.drawn(rules, holders[0], pair), weight
        return
    rng = Random(0)
    for _ in range(_DEALS):
        dealt = holdings
        for player in holders:
            dealt = dealt.drawn(rules, player, draw_pair(rules, dealt, rng))
        yield dealt, 1


def _averaged(event: Event) -> bytes:
    """There are many deals to value, so each is evaluated at 0-ply."""
    import numpy as np

    from blotbook.analysis.engine.engine import engine_for

    situation, engine = event.before, engine_for(event.before.rules.variant, "fast")
    deals, weights = zip(*_deals(situation.rules, situation.holdings), strict=True)
    ranked = (engine.rank(situation._replace(holdings=deal), played=event.play) for deal in deals)
    plays = [ranking.played for ranking in ranked if ranking.played]
    equity, *chances = np.average([(p.equity, *p.chances) for p in plays], 0, weights).tolist()
    option = Option.of(plays[0]._replace(equity=equity, chances=Chances(*chances)), situation)
    decision = Decision(event, situation.player, option, (option,), {}, counts=False, averaged=True)
    return packed([decision])


def grade_side_lines(game: GameReplay, level: str) -> Iterator[Decision]:
    for line in game.every_side_line():
        for event in with_pairs_revealed(line.events):
            if not event.sound:
                continue
            if event.before.holdings.known:
                yield from saved_grades(event, level)
            elif event.play:
                key = grading_question(event, "averaged")
                yield from unpacked(remembered(key, partial(_averaged, event)), event)
