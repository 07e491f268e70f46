"""What is saved of an analysis, and under which question. Neither holds a name.

A saved answer needs no engine, which takes a second or two to load.
"""

import marshal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from blotbook.analysis.decisions import Decision, Option, Stakes
from blotbook.analysis.engine.advice import Chances
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Rules
from blotbook.analysis.store.database import Store, key_of, store_path
from blotbook.notation.actions import Roll
from blotbook.notation.records import CubeAction, Resigns, Turn, aid_of

# In this version of the format, equal values always give equal bytes.
_MARSHAL = 2

# Empty outside any job. Within one, it holds the job's store, or None if that saves nothing.
_in_use: ContextVar[tuple[Store | None, ...]] = ContextVar("store", default=())


def store_in_use() -> Store | None:
    return next(iter(_in_use.get()), None)


@contextmanager
def saving(wanted: bool) -> Iterator[Store | None]:
    """A job that is part of another one keeps to that one's store."""
    if wanted and _in_use.get():
        yield store_in_use()
        return
    path = store_path() if wanted else None
    store = Store(path) if path else None
    token = _in_use.set((store,))
    try:
        yield store
    finally:
        _in_use.reset(token)
        if store:
            store.close()


@cache
def _rules_text(rules: Rules) -> str:
    return repr(tuple(rules))


def table_of(situation: Situation) -> tuple[object, ...]:
    """As plain values, from the side of the player on turn, whichever colour that is."""
    rules, score, crawford, sides, player, holdings, cube, first, *betting, roll, idle = situation
    hands, aside = holdings
    us, them = sides[player], sides[1 - player]
    whose = [None if each is None else each is player for each in (cube.owner, *betting)]
    dice = repr((us[1:], them[1:])) if us.faces else None
    held = hands[player], hands[1 - player], aside
    stakes = score[player], score[1 - player], crawford, cube.value, whose
    counts = bytes(us.counts + them.counts)
    return _rules_text(rules), counts, dice, held, stakes, first, roll and tuple(roll), idle


def play_of(play: Play) -> object:
    """Two ways to write one play of checkers give the same."""
    if play.after.us.faces:
        return repr(tuple(play.roll)), repr(play.steps)
    return play.roll.pair, [step[:2] for step in play.steps]


def question(*parts: Any) -> bytes:
    """The parts are plain values: numbers, strings, and tuples or lists of them."""
    return key_of(marshal.dumps(parts, _MARSHAL))


def grading_question(event: Event, level: str) -> bytes:
    statement, action, turn = event.statement, None, None
    if isinstance(statement, CubeAction):
        action = str(statement.call), statement.player is event.before.player
    if isinstance(statement, Resigns):
        action = f"resigns {statement.multiple}", statement.player is event.before.player
    if event.play and isinstance(statement, Turn):
        turn = play_of(event.play), statement.reroll
    return question(level, table_of(event.before), action, turn)


def remembered(key: bytes, work_out: Callable[[], bytes], *, is_cheap: bool = False) -> bytes:
    store = store_in_use()
    if store and (found := store.get([key])[0]) is not None:
        return found
    answer = work_out()
    if store and is_cheap:
        store.put_soon(key, answer)
    elif store:
        store.put({key: answer})
    return answer


def packed(decisions: list[Decision]) -> bytes:
    """Those of one event, without the event."""
    rows = []
    for each in decisions:
        losses = {part: float(loss) for part, loss in each.parts.items()}
        flags = [*map(bool, (each.counts, each.exhaustive, each.forced, each.averaged))]
        flags.insert(0, each.player is each.event.statement.player)
        figures = [*map(float, (each.luck, each.error, *each.stakes, *each.cube_equities))]
        listed = [None if one is each.own else packed_option(one) for one in each.options]
        others = [*map(packed_option, each.runners_up)]
        rows.append((losses, figures, flags, each.own and packed_option(each.own), listed, others))
    return marshal.dumps(rows)


def packed_option(option: Option) -> Any:
    text, equity, chances, roll, plies, is_rough, exact, errors = option
    depth = plies, bool(is_rough), bool(exact), errors and tuple(map(float, errors))
    return text, float(equity), tuple(chances), roll and tuple(roll), depth


def option_from(packed: Any, roll: Roll | None) -> Option:
    text, equity, chances, dice, depth = packed
    roll = (roll or Roll._make(dice)) if dice else None
    return Option(text, equity, Chances._make(chances), roll, *depth)


def unpacked(data: bytes, event: Event, min_loss: float = 0.0) -> list[Decision]:
    """The played roll is the event's own, since it may be written in another order."""
    decisions, is_aided = [], event.statement.remarks and aid_of(event.statement)
    for parts, figures, (is_own, counts, *flags), own, listed, others in marshal.loads(data):
        if not min_loss or round(sum(parts.values()), 4) >= min_loss:
            played = own and option_from(own, event.play.roll if event.play else None)
            options = tuple([option_from(each, None) if each else played for each in listed])
            runners_up = tuple([option_from(each, None) for each in others])
            counts = counts and not is_aided
            luck, error, won, lost, *cube = figures
            player = event.statement.player if is_own else event.statement.player.opponent
            graded = event, player, played, options, parts, counts, luck
            rest = error, runners_up, tuple(cube), Stakes(won, lost)
            decisions.append(Decision._make((*graded, *flags, *rest)))
    return decisions
