"""The compiled searches against slow ones written out here, and what the levels promise."""

from functools import cache
from itertools import count

import numpy as np
import pytest

from blotbook.analysis.engine.checkers.inputs.layout import COMEBACK, COMEBACK_AT, RACE, RACE_AT
from blotbook.analysis.engine.checkers.mcts.luck_head import reroll_luck
from blotbook.analysis.engine.cube import THEM, US, slot
from blotbook.analysis.engine.engine import Engine, engine_for, new_game
from blotbook.analysis.engine.game import Depth
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.match_equity import cube_info_of, money_cube_info
from blotbook.analysis.engine.nets.forward import UNIT, WIN
from blotbook.analysis.engine.rollout import roll_out
from blotbook.analysis.hints.advice import Question
from blotbook.analysis.hints.advising import advise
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


def slow_value(game, after, mover, turns):
    """Our equity after a play, by every roll and the two best replies to each."""
    replier, values, weights = 1 - mover, [], game.weights(after)
    for outcome in weights.nonzero()[0]:
        states, equities, *_ = game.move_list(game.dealt(after, outcome), MONEY, replier)
        sign = 1 if replier == US else -1
        if turns > 1:
            favourites = states[(-equities).argsort()[: 2 if game.sees_dice else 1]]
            equities = [sign * slow_value(game, reply, replier, turns - 1) for reply in favourites]
        values.append(sign * max(equities))
    return np.average(values, weights=weights[weights > 0])


@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.variant.name)
def test_one_ply_comes_close_to_a_full_search(rules):
    game = engine_for(rules.variant, "fast").game
    search, misses = Lookahead(game, MONEY), []
    for table, play in early_turns(rules):
        after = game.after(table, play)
        slow = slow_value(game, after, US, 1)
        misses.append(abs(search.value(after, Depth.ONE_PLY)[search.now] - slow))
    assert np.median(misses) < 0.006


def two_ply_miss(rules, depth):
    game = engine_for(rules.variant, "fast").game
    search, misses = Lookahead(game, MONEY), []
    for table, play in early_turns(rules)[::3]:
        after = game.after(table, play)
        misses.append(abs(search.value(after, depth)[search.now] - slow_value(game, after, US, 2)))
    return np.median(misses)


@pytest.mark.parametrize("depth", [Depth.TWO_PLY, Depth.WIDE_TWO_PLY])
def test_two_plies_come_close_to_a_full_search(depth):
    assert two_ply_miss(GAMES[0], depth) < 0.01


@pytest.mark.slow
@pytest.mark.parametrize("rules", GAMES[1:], ids=lambda rules: rules.variant.name)
def test_a_sampled_search_comes_close_to_a_full_one_of_two_plies(rules):
    assert two_ply_miss(rules, Depth.TWO_PLY) < 0.05


@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.variant.name)
def test_a_figure_does_not_depend_on_what_was_searched_before(rules):
    (first, one), *_, (second, other) = early_turns(rules)
    used = Engine(rules.variant)
    used.rank(first, one.roll, count=4)
    assert used.rank(second, other.roll) == Engine(rules.variant).rank(second, other.roll)


@pytest.mark.slow
@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.variant.name)
def test_a_level_finds_no_fault_with_its_own_plays(rules):
    engine = engine_for(rules.variant, "normal")
    for table, play in early_turns(rules._replace(cube=True))[::2]:
        own = engine.best(table, play.roll).candidates[0].play
        ranking = engine.rank(table, play.roll, played=own)
        assert ranking.candidates[0].equity - ranking.played.equity < 0.02


def test_a_mark_that_is_in_doubt_is_searched_at_four_plies():
    engine, verified = Engine("triple-choice"), 0
    for table, _ in early_turns(rules_of("triple-choice"))[::2]:
        best, *others = engine.rank(table, count=4).candidates
        for other in (c for c in others if 0.02 < best.equity - c.equity < 0.05):
            ranking = engine.rank(table, played=other.play)
            if ranking.candidates[0].equity - ranking.played.equity >= 0.02:
                assert ranking.candidates[0].plies == ranking.played.plies >= 3
                verified += ranking.played.plies == 4
    assert verified


@cache
def solved_races(variant):
    """States after a play that are too long for a table, with their exact values and cube."""
    engine, player, found = engine_for(VARIANTS[variant], "fast"), EnginePlayer("fast"), []
    seeds = count()
    while len(found) < 4:
        seed = next(seeds)
        for table, play, _ in [*turns(rules_of(variant, cube=True), (player, player), seed)][-7:-2]:
            cube_info = cube_info_of(table, engine.model)
            solver = engine.game.solver(table, cube_info, 100_000)
            search = Lookahead(engine.game, cube_info, solver=solver)
            after = engine.game.after(table, play)
            exact = None if engine.game.is_exact(after, search.cube_info) else search.solve(after)
            if exact is not None and 0.05 < exact[WIN] < 0.95:
                found.append((search, after, exact))
    return found


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["single-choice", "triple-choice"])
def test_more_samples_come_closer_to_a_solved_ending_with_the_cube(variant):
    def error(depth):
        misses = [
            (search.value(after, depth) - exact)[[search.now, slot(1, THEM)]]
            for search, after, exact in solved_races(variant)
        ]
        return np.abs(misses).mean()

    assert error(Depth.FIVE_PLY) < min(0.015, error(Depth.ONE_PLY) / 2)


@pytest.mark.parametrize("variant", ["single-choice", "triple-choice"])
def test_a_rollout_with_the_luck_head_agrees_with_a_solved_ending(variant):
    for search, after, exact in solved_races(variant):
        mean, errors = roll_out(search.game, after, search.cube_info, US, 2000, 1)
        for figure in (WIN, search.now):
            assert mean[figure] == pytest.approx(exact[figure], abs=3 * errors[figure] + 0.015)


@pytest.mark.parametrize("rules", GAMES[1:], ids=lambda rules: rules.variant.name)
def test_the_luck_head_has_a_mean_of_zero_and_follows_the_search(rules):
    game, lucks, equities = engine_for(rules.variant, "fast").game, [], []
    for table, play in early_turns(rules):
        after = game.after(table, play)
        weights, values = game.replies(after, MONEY, THEM)
        pairs = weights.nonzero()[0]
        found = [
            reroll_luck(after, pair, game.searcher.luck_head, game.evaluator.tables)
            for pair in pairs
        ]
        assert np.average(found, weights=weights[pairs]) == pytest.approx(0, abs=1e-9)
        lucks += found
        equities += [*values[pairs, WIN] - np.average(values[:, WIN], weights=weights)]
    assert np.corrcoef(lucks, equities)[0, 1] > 0.55


def test_a_search_that_fills_its_tree_stops_there():
    game = new_game(VARIANTS["triple-choice"])
    after = game.after(*early_turns(GAMES[2])[4])
    whole = Lookahead(game, MONEY).value(after, Depth.FOUR_PLY)[WIN]
    small = game.searcher.tree._replace(nodes=game.searcher.tree.nodes[:12])
    game.searcher = game.searcher._replace(tree=small)
    assert Lookahead(game, MONEY).value(after, Depth.FOUR_PLY)[WIN] == pytest.approx(whole, abs=0.1)
    assert small.nodes["visit_count"][10] > 0


def test_a_kept_tree_has_the_figures_of_a_new_one_even_if_room_runs_out():
    (first, one), *_, (second, other) = early_turns(GAMES[2])[4:8]
    game = new_game(VARIANTS["triple-choice"])
    after, rival = game.after(first, one), game.after(second, other)
    fresh = game.replies(after, MONEY, THEM, Depth.FOUR_PLY)[1]
    needed = game.searcher.tree.used["nodes"]
    for room in (None, needed + 3):
        game = new_game(VARIANTS["triple-choice"])
        tree = game.searcher.tree
        game.searcher = game.searcher._replace(tree=tree._replace(nodes=tree.nodes[:room]))
        for state, depth in ((after, Depth.TWO_PLY), (rival, Depth.THREE_PLY)):
            game.replies(state, MONEY, THEM, depth)
        assert (game.replies(after, MONEY, THEM, Depth.FOUR_PLY)[1] == fresh).all()


def test_a_dropped_play_comes_back_once_those_ahead_of_it_fall():
    table, _ = early_turns(GAMES[2])[0]
    engine = Engine("triple-choice")
    *favourites, outsider = engine_for(engine.variant, "fast").rank(table, count=5).candidates[:5]
    doomed = {engine.game.key(engine.game.after(table, each.play)) for each in favourites}
    replies = engine.game.replies

    def refuted_late(after, cube_info, replier, depth):
        weights, values = replies(after, cube_info, replier, depth)
        return weights, values - (engine.game.key(after) in doomed and depth > Depth.ONE_PLY)

    engine.game.replies = refuted_late
    best = engine.best(table).candidates[0]
    assert best.play.after not in [each.play.after for each in favourites]
    assert best.equity > outsider.equity - 0.3


def test_a_verdicts_error_comes_from_its_own_position():
    def error(body, played):
        table = situation(f"{body}; W to play", Variant="triple-choice", Cube="off")
        return Engine("triple-choice").rank(table, played=table.parse_play(played)).error

    hands = "W holds 64 62 43; B holds 64 21 21"
    sharp = "W has 24(2) 13(3) 10(2) 8(4) 6(4); B has 24(2) 13(3) 8(2) 7(2) 6(4) 4(2)"
    race = "W has 10(5) 8(5) 6(5); B has 10(5) 8(5) 6(5)"
    calm = error(f"{race}; {hands}", "62: 8/2 6/4")
    assert error(f"{sharp}; {hands}", "62: 24/16") > 2 * calm > 0


@pytest.mark.slow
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
    game = new_game(table.rules.variant)
    after = game.after(table, table.parse_play("24/18 6/2"))
    search = Lookahead(game, MONEY)
    found = search.value(after, Depth.ONE_PLY)[search.now]
    assert found == pytest.approx(slow_value(game, after, US, 1), abs=0.08)


def test_a_play_that_is_far_behind_does_not_fall_further_than_it_can():
    text = (CASES / "writer" / "variation.blot").read_text("utf-8")
    event = replayed(text).games[0].events[-1]
    engine = Engine("triple-choice")
    listed = engine.rank(event.before, played=event.play).candidates[-1]
    searched = engine.rank(event.before, count=9).candidates[-1]
    assert listed.play.roll == searched.play.roll
    assert listed.equity == pytest.approx(searched.equity, abs=0.05)


def test_three_ply_comes_close_to_a_full_search():
    game = engine_for(VARIANTS["backgammon"], "fast").game
    table, play = early_turns(GAMES[0])[9]
    after, search = game.after(table, play), Lookahead(game, MONEY)
    found = search.value(after, Depth.THREE_PLY)[search.now]
    assert found == pytest.approx(slow_value(game, after, US, 3), abs=0.004)
    assert found != pytest.approx(search.value(after, Depth.TWO_PLY)[search.now], abs=1e-4)


def test_a_safe_reply_is_found_once_the_nets_favourites_are_refuted():
    # Black's pairs that make a point all lose to the kept 55. Only the quiet 21 holds.
    body = "W holds 55 63 64; B holds 33 42 21; W 63: 24/18 13/10 -> 62; B 33: 13/7*(2) -> 64"
    table = situation(body, Variant="triple-choice")
    play, engine = table.parse_play("64: bar/15"), Engine("triple-choice")
    # Sixteen times the samples of 4-ply make it -0.37, and without that reply it is +0.15.
    assert engine.rank(table, played=play).played.equity == pytest.approx(-0.37, abs=0.15)


def test_naming_a_bad_play_does_not_change_the_figures_of_a_hint():
    table = situation(
        "W has 24(2) 13(3) 10(2) 8(4) 6(4); B has 24(2) 13(3) 8(2) 7(2) 6(4) 4(2); "
        "W holds 64 62 43; B holds 64 21 21; W to play",
        Variant="triple-choice",
    )
    graded = advise(Question(table, played=table.parse_play("62: 24/16"))).graded
    assert graded.mark == "??"
    for top in (1, 5):
        assert advise(Question(table, top=top)).plays[0] == graded.best
