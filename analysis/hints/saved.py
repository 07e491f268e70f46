"""A hint in its saved form. The engine is imported only if the store lacks it."""

import marshal
from typing import Any

from blotbook.analysis.engine.advice import Chances, CubeAdvice
from blotbook.analysis.hints.advice import AtScore, Hint, Question
from blotbook.analysis.store.answers import (
    option_from,
    packed,
    packed_option,
    remembered,
    unpacked,
)


def _plain(value: Any) -> Any:
    """With tuples and numbers of Python's own, which are all that can be saved."""
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return value.item() if hasattr(value, "item") else value


def _cube(fields: Any) -> CubeAdvice | None:
    cube = fields and CubeAdvice._make(fields)
    return cube._replace(chances=Chances._make(cube.chances)) if cube else None


def _work_out(asked: Question) -> bytes:
    from blotbook.analysis.hints.advising import advise

    _, cube, take_point, decision, contrast, by_score = advise(asked)
    plays = packed([each for each in (decision, contrast) if each])
    scores = [(at, _plain(c), best and packed_option(best)) for at, (c, best) in by_score.items()]
    return marshal.dumps((_plain(cube), _plain(take_point), plays, scores))


def answer(asked: Question) -> Hint:
    """From the store, if it is there."""
    cube, take_point, plays, scores = marshal.loads(remembered(asked.key, lambda: _work_out(asked)))
    decision, contrast, *_ = *unpacked(plays, asked.event), None, None
    by_score = {at: AtScore(_cube(c), best and option_from(best, None)) for at, c, best in scores}
    return Hint(asked, _cube(cube), take_point, decision, contrast, by_score)
