"""The compiled searches against slow ones written out here, and what the levels promise."""

from functools import cache

import numpy as np
import pytest

from blotbook.analysis.engine.checkers.inputs import COMEBACK, COMEBACK_AT, RACE, RACE_AT
from blotbook.analysis.engine.cube import US
from blotbook.analysis.engine.engine import Engine, engine_for, new_tree
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.nets.forward import UNIT
from blotbook.analysis.engine.tree import Depth
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.notation.actions import Roll
from tests.analysis.engine.test_frozen_nets import inputs_of
from tests.benchmarks.duels import EnginePlayer, rules_of, turns
from tests.support import CASES, replayed, situation

MONEY = money_cube_info()
GAMES = [
    rules_of("backgammon"),
    rules_of("single-choice"),
    rules_of("triple-choice"),
    rules_of("double-choice", dice="dominoes")._replace(discard=True),
]


def early_turns(rules, seed=1):
    player = EnginePlayer("fast")
    return [(table, play) for table, play, _ in turns(rules, (player, player), seed)][:16]


def slow_value(tree, after, mover, turns):
    """Our equity after a play, by every roll and the two best replies to each."""
    replier, values, weights = 1 - mover, [], tree.weights(after)
    for outcome in weights.nonzero()[0]:
        states, equities, *_ = tree.move_list(tree.dealt(after, outcome), MONEY, replier)
        sign = 1 if replier == US else -1
        if turns > 1:
            favourites = states[(-equities).argsort()[: 2 if tree.sees_dice else 1]]
            equities = [sign * slow_value(tree, reply, replier, turns - 1) for reply in favourites]
        values.append(sign * max(equities))
    return np.average(values, weights=weights[weights > 0])


@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.variant.name)
@pytest.mark.parametrize(
    ("depth", "step", "error"), [(Depth.ONE_PLY, 1, 0.006), (Depth.WIDE_TWO_PLY, 3, 0.04)]
)
def test_the_compiled_search_comes_close_to_a_full_one(rules, depth, step, error):
    tree = engine_for(rules.variant, "fast").tree
    search, misses = Lookahead(tree, MONEY), []
    for table, play in early_turns(rules)[::step]:
        after = tree.after(table, play)
        slow = slow_value(tree, after, US, min(depth, 2))
        misses.append(abs(search.value(after, depth)[search.now] - slow))
    assert np.median(misses) < error


@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.variant.name)
def test_a_figure_does_not_depend_on_what_was_searched_before(rules):
    (first, one), *_, (second, other) = early_turns(rules)
    used = Engine(rules.variant)
    used.rank(first, one.roll, count=4)
    assert used.rank(second, other.roll) == Engine(rules.variant).rank(second, other.roll)


@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.variant.name)
def test_a_level_finds_no_fault_with_its_own_plays(rules):
    engine = engine_for(rules.variant, "normal")
    for table, play in early_turns(rules._replace(cube=True))[::2]:
        own = engine.best(table, play.roll).candidates[0].play
        ranking = engine.rank(table, play.roll, played=own)
        assert ranking.candidates[0].equity - ranking.played.equity < 0.02


def test_a_close_mark_is_verified_by_the_widest_search(monkeypatch):
    engine, depths = Engine("triple-choice"), []
    replies = engine.tree.replies
    monkeypatch.setattr(engine.tree, "replies", lambda *a: depths.append(a[3]) or replies(*a))
    verified = 0
    for table, _ in early_turns(rules_of("triple-choice")):
        best, *others = engine.rank(table, count=5).candidates
        for other in (c for c in others if 0.03 < best.equity - c.equity < 0.055):
            depths.clear()
            ranking = engine.rank(table, played=other.play)
            if ranking.candidates[0].equity - ranking.played.equity >= 0.02:
                assert depths.count(Depth.WIDE_TWO_PLY) >= 2
                verified += 1
    assert verified


def test_a_solved_ending_with_two_pairs_equals_a_brute_force_search():
    rules = rules_of("double-choice")
    draws = Holdings().draws(rules).items()

    @cache
    def wins(position, ours, theirs):
        """For the player on turn."""
        plays = [(p, i) for i in (0, 1) for p in rules.legal_plays(position, Roll(ours[i]))]
        if any(play.after.us.all_off for play, _ in plays):
            return 1.0
        return 1 - min(
            sum(n / 36 * wins(p.after.flipped(), theirs, (ours[1 - i], new)) for new, n in draws)
            for p, i in plays
        )

    body = "W has 6 5 4; B has 1(3); W holds 64 21; B holds 21 21; W to play"
    table = situation(body, Variant="double-choice", Cube="off")
    best = engine_for(VARIANTS["double-choice"], "normal").rank(table, count=2).candidates[0]
    assert best.exact
    assert 0 < best.chances.win < 1
    assert best.chances.win == pytest.approx(wins(table.position, *table.holdings.hands))


def inputs(position, play):
    row = {"position": position, "play": play, "tags": {"Variant": "double-choice"}}
    return {int(i): int(v) for i, v in (each.split("=") for each in inputs_of(row).split())}


@pytest.mark.parametrize(("kept", "enters"), [("21", True), ("65", False)])
def test_the_net_is_told_whether_the_kept_pair_enters_after_a_hit(kept, enters):
    board = "W has 13(3) 6(12); B has 24 6(7) 5(7)"
    found = inputs(f"{board}; W holds 43 {kept}; B holds 41 66; W to play", "43: 13/6")
    assert COMEBACK_AT + COMEBACK.any_enters not in found
    found = inputs(f"{board}; W holds 43 {kept}; B holds 63 66; W to play", "43: 13/9 13/10")
    assert (COMEBACK_AT + COMEBACK.any_enters in found) == enters


@pytest.mark.parametrize(("kept", "lead"), [("66", 1), ("21", -1)])
def test_the_net_is_told_who_leads_a_bear_off_with_the_held_pairs(kept, lead):
    found = inputs(
        f"W has 6(6); B has 6(4); W holds 65 {kept}; B holds 43 43; W to play", "65: 6/off 6/1"
    )
    assert found[RACE_AT + RACE.bearing_off] == UNIT
    assert np.sign(found[RACE_AT + RACE.wins]) == lead


def test_the_safe_reply_is_found_when_the_first_re_rolls_all_miss_the_bold_one():
    table = situation(
        "W has 24(2) 13(4) 11 8(2) 6(4) 2(2); B has 20(2) 13(3) 9(2) 8(2) 6(4) 5(2); "
        "W holds 64; B holds 21; W to play",
        Variant="single-choice",
    )
    tree = new_tree(table.rules.variant)
    tree.searcher = tree.searcher._replace(wide=tree.searcher.narrow)
    after = tree.after(table, table.parse_play("24/18 6/2"))
    search = Lookahead(tree, MONEY)
    found = search.value(after, Depth.ONE_PLY)[search.now]
    assert found == pytest.approx(slow_value(tree, after, US, 1), abs=0.08)


def test_a_play_that_is_far_behind_does_not_fall_further_than_it_can():
    text = (CASES / "writer" / "variation.blot").read_text("utf-8")
    event = replayed(text).games[0].events[-1]
    engine = Engine("triple-choice")
    listed = engine.rank(event.before, played=event.play).candidates[-1]
    searched = engine.rank(event.before, count=9).candidates[-1]
    assert listed.play.roll == searched.play.roll
    assert listed.equity == pytest.approx(searched.equity, abs=0.05)


def test_three_ply_comes_close_to_a_full_search():
    tree = engine_for(VARIANTS["backgammon"], "fast").tree
    table, play = early_turns(GAMES[0])[9]
    after, search = tree.after(table, play), Lookahead(tree, MONEY)
    found = search.value(after, Depth.THREE_PLY)[search.now]
    assert found == pytest.approx(slow_value(tree, after, US, 3), abs=0.004)
    assert found != pytest.approx(search.value(after, Depth.TWO_PLY)[search.now], abs=1e-4)
