"""Puts a turn's plays in order, from what the root search found."""

from blotbook.analysis.engine.advice import Candidate, Chances, Ranking
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.doubling import cube_advice
from blotbook.analysis.engine.filtering import FilteredSearch
from blotbook.analysis.engine.game import MoveList
from blotbook.analysis.engine.halving import HalvingSearch
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.nets.forward import cubeless_points
from blotbook.analysis.engine.root_search import RootSearch, SearchedPlay, Wanted
from blotbook.analysis.engine.verifying import VerifiedSearch, verifies
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Move, Roll
from blotbook.notation.limits import TURN_ACTIONS

# Plays that differ by less than this count as equal, as they do in XG.
_ALL_EQUAL = 0.001
# An added play that is less far ahead than this counts as equal to the best contender, since the
# search cannot tell them apart. One level then has one best play, whoever asks.
_TOO_CLOSE = 0.01
# A play that loses less than this counts as equal to the best too.
_NOISE = 0.0001


def _order(root: RootSearch, equities: dict[int, float]) -> list[int]:
    """Of equal plays, a player makes the one that would be best without the cube."""

    def sort_key(row: int) -> tuple[float, ...]:
        points = cubeless_points(root.plays[row].value)
        off = root.game.borne_off(root.move_list.states[row])
        tie_breaks = row == root.move_list.played, row in root.contenders, round(points, 2), off
        return round(equities[row], 6), *tie_breaks, points, -row

    return sorted(equities, key=sort_key, reverse=True) if len(equities) > 1 else [*equities]


def _simplest(
    root: RootSearch, equities: dict[int, float], situation: Situation, state: Array
) -> int:
    """The row with the fewest actions, of those that the search cannot tell from the best."""
    game, states = root.game, root.move_list.states
    best = max(equities, key=lambda row: (equities[row], root.plays[row].depth))
    if root.plays[best].is_exact:
        return best
    floor, leader = equities[best] - game.simpler_within, root.plays[best]
    close = [
        row
        for row, equity in equities.items()
        if equity >= floor and not root.plays[row].is_shallower(leader)
    ]

    def awkwardness(row: int) -> tuple[int, float]:
        actions = situation.rules.notate(situation.position, game.play(state, states[row]))
        # A turn that moves nothing is simple, but a game of them would never end.
        return (len(actions) if Move in map(type, actions) else TURN_ACTIONS), -equities[row]

    return min(close, key=awkwardness) if len(close) > 1 else best


def _is_forced(root: RootSearch) -> bool:
    """A few plays are listed more than once, so several rows need not mean a choice."""
    key, states = root.game.key, root.move_list.states
    first = key(states[0])
    return all(key(states[row]) == first for row in range(1, min(len(states), 4)))


def _are_all_equal(root: RootSearch, equities: dict[int, float]) -> bool:
    if max(equities.values()) - min(equities.values()) >= _ALL_EQUAL:
        return False
    static = root.move_list.equities.tolist()
    return bool(max(static) - min(static) < _ALL_EQUAL)


def _candidate(play: Play, searched: SearchedPlay, equity: float) -> Candidate:
    chances = Chances.of(searched.value)
    return Candidate(play, equity, chances, searched.is_exact, plies=searched.depth.plies)


def _searched(
    search: Lookahead, situation: Situation, state: Array, moves: MoveList, wanted: Wanted
) -> RootSearch:
    game, arguments = search.game, (search, state, moves, wanted)
    if moves.played is not None and verifies(search):
        verified = VerifiedSearch(*arguments)
        verified.run()
        equities = {row: float(play.value[search.now]) for row, play in verified.plays.items()}
        best = _simplest(verified, equities, situation, state)
        verified.verify(best)
        return verified
    root = (HalvingSearch if game.sees_dice and search.filters else FilteredSearch)(*arguments)
    root.run()
    return root


def rank_plays(
    search: Lookahead, situation: Situation, roll: Roll | None, played: Play | None, wanted: Wanted
) -> Ranking:
    game, now = search.game, search.now
    state = game.on_turn(situation, roll)
    moves = game.root_moves(state, search.cube_info, search.level, played=played)
    root = _searched(search, situation, state, moves, wanted)
    leader, equities = root.leader, {}
    best = float(leader.value[now])
    for row, play in root.plays.items():
        equity = float(play.value[now])
        if play.is_shallower(leader):
            equity = min(equity, best)
        is_tied = not play.is_exact and best - _NOISE < equity < best + _TOO_CLOSE
        equities[row] = best if is_tied else equity
    rows, found = _order(root, equities), {}
    if game.simpler_within:
        simplest = _simplest(root, equities, situation, state)
        # The search cannot tell the better ones from it, so they count as equal.
        best = min(best, equities[simplest])
        equities = {row: min(equity, equities[simplest]) for row, equity in equities.items()}
        rows.sort(key=lambda row: row != simplest)
    for row in rows if wanted.report else rows[:1]:
        searched = root.plays[row]
        own = played if played and row == moves.played else game.play(state, moves.states[row])
        found[row] = _candidate(own, searched, equities[row])
        if searched.is_shallower(leader):
            found[row] = found[row]._replace(estimate=best - max(searched.behind(leader, now), 0))
    cube = None
    if wanted.cube:
        plays = (root.plays[row] for row in rows)
        value = search.best([play.value for play in plays if not play.is_shallower(leader)])
        cube = cube_advice(search, situation, value, leader.depth, root.cube_errors())
        cube = cube._replace(exact=all(play.is_exact for play in root.plays.values()))
    is_forced = moves.exhaustive and _is_forced(root)
    all_equal = moves.exhaustive and _are_all_equal(root, equities)
    ours = None if moves.played is None else found[moves.played]
    runners_up = []
    for row, searched in root.runners_up():
        equity = best - max(searched.behind(leader, now), 0)
        candidate = _candidate(game.play(state, moves.states[row]), searched, equity)
        is_rough = searched.is_shallower(leader)
        runners_up.append(candidate._replace(estimate=equity) if is_rough else candidate)
    error = root.error(rows[0], rows[0] if moves.played is None else moves.played)
    facts = is_forced, moves.exhaustive, cube, all_equal, error
    return Ranking([*found.values()], ours, *facts, tuple(runners_up))
