"""The engine's view of an author's side lines. It is for show, and enters no rating."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from math import isclose
from random import Random

from blotbook.analysis.decisions import Decision, Option, cube_decision
from blotbook.analysis.engine.advice import Chances, CubeAdvice
from blotbook.analysis.replay.results import Event, GameReplay
from blotbook.analysis.review.gradable import with_pairs_revealed
from blotbook.analysis.review.grading import saved_grades
from blotbook.analysis.rules.dealing import draw_pair
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.situation import Situation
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
    # A side line starts with the pairs that the line which holds it goes on to reveal.
    revealed: dict[Situation, Situation] = {}
    for line in (game, *game.every_side_line()):
        for written, shown in zip(line.events, with_pairs_revealed(line.events), strict=True):
            table = revealed.setdefault(written.before, shown.before)
            event = shown if shown.before.holdings.known else shown._replace(before=table)
            if line is game or not event.sound:
                continue
            if event.before.holdings.known:
                yield from saved_grades(event, level)
            elif event.play:
                key = grading_question(event, "averaged")
                yield from unpacked(remembered(key, partial(_averaged, event)), event)


def _with_the_firsts_cube(first: Decision, *others: Decision) -> Iterator[Decision]:
    table, chances = first.event.before, first.played.chances
    held, taken, passed = first.cube_equities
    chances = chances if first.player is table.player else chances.flipped()
    advice = CubeAdvice(held, taken, passed, chances, table.rules.beavers)
    advice = advice._replace(error=first.error, answer_error=first.error)
    yield first
    for each in others:
        answering = each.player is not table.player
        found = cube_decision(each.event, each.played.text, advice, answering=answering)
        yield found._replace(stakes=each.stakes)


def _with_the_firsts_plays(first: Decision, *others: Decision) -> Iterator[Decision]:
    """A play that the first search passed over keeps its own loss, below that search's best."""

    def key(option: Option) -> object:
        play = option.play_in(first.event.before)
        return play.roll.pair, play.after

    shared = {key(option): option for option in first.candidates}
    for each in others:
        if (known := shared.get(key(each.played))) is None or known.is_rough:
            shared[key(each.played)] = each.played._replace(equity=first.best.equity - each.loss)
    for each in (first, *others):
        own = shared[key(each.played)]._replace(text=each.played.text, roll=each.played.roll)
        plays = shared | {key(own): own}
        options = tuple(plays[key(option)] for option in first.options)
        runners_up = tuple(option for option in plays.values() if option not in (own, *options))
        loss = options[0].equity - own.equity
        # Its own search's split does not fit another loss, which goes whole to the largest part.
        whole = {max(each.parts, key=each.parts.__getitem__): loss}
        parts = each.parts if isclose(loss, each.loss, abs_tol=1e-6) else whole
        yield each._replace(own=own, options=options, runners_up=runners_up, parts=parts)


def reconciled(decisions: Iterable[Decision]) -> Iterator[Decision]:
    """Gives a choice one equity in all the lines that face it. The main line must come first.

    How deep a search goes depends on what was played, so two searches of one position differ.
    """
    groups: dict[object, list[Decision]] = defaultdict(list)
    for each in decisions:
        table, dice = each.event.before._replace(doubler=None), each.roll and each.roll.pair
        groups[each.event.turn, table, dice, each.kind, each.averaged].append(each)
    for first, *others in groups.values():
        if not others or first.averaged:
            yield from (first, *others)
        elif first.kind == "cube":
            yield from _with_the_firsts_cube(first, *others)
        else:
            yield from _with_the_firsts_plays(first, *others)
