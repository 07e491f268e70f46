"""Plain backgammon verdicts, scored against GNU Backgammon's 4-ply analysis of real decisions."""

import time
from functools import partial
from statistics import fmean

from blotbook.analysis.decisions import mark_of
from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.running.workers import in_order
from tests.benchmarks.measuring import mean_with_error, reference_rows, sized

_NEEDS_VERDICTS = "skipped: it needs --verdicts"


def _cube_loss(truth, verdict):
    (held, take, drop), (our_held, our_take, our_drop) = truth, verdict
    doubled = min(take, drop)
    loss = max(held, doubled) - (doubled if min(our_take, our_drop) > our_held else held)
    if held - doubled < 0.2:
        loss += (take if our_take <= our_drop else drop) - doubled
    return loss


def _judged(level, row):
    """Our cube and play losses, what we charge to the played move, its true loss and the time."""
    situation = Situation.from_id(row["id"])
    engine, began = engine_for(situation.rules.variant, level), time.process_time()
    found = {}
    if "cube" in row and (advice := engine.cube(situation, unless_clear="plays" in row)):
        found["cube"] = _cube_loss(row["cube"], advice[:3])
    if "plays" in row:
        played = situation.parse_play(row["played"])
        ranking = engine.rank(situation, played=played)
        found["seconds"] = time.process_time() - began
        plays, best = row["plays"], ranking.candidates[0]
        losses = {situation.parse_play(text).after: plays[0][1] - e for text, e, _ in plays}
        unlisted = plays[0][1] - plays[:5][-1][1]
        found["play"] = losses.get(best.play.after, unlisted)
        found["charged"] = best.equity - ranking.played.equity
        found["mark"] = mark_of(found["charged"], ranking.error)
        found["true"] = losses.get(played.after, unlisted)
    return found


def _chunk(level, rows):
    return [_judged(level, row) for row in rows]


def _verdicts(level, rows, jobs):
    _chunk(level, rows[:30])
    chunks = (rows[at : at + 100] for at in range(0, len(rows), 100))
    return [each for chunk in in_order(partial(_chunk, level), chunks, jobs) for each in chunk]


def _summary(level, found):
    plays = [each for each in found if "play" in each]
    figures = {
        "play loss": (1000 * each["play"] for each in plays),
        "cube loss": (1000 * each["cube"] for each in found if "cube" in each),
        "false errors, %": (100 * (p["true"] < 0.01) for p in plays if p["charged"] >= 0.02),
        "false marks, %": (100 * (p["true"] < 0.01) for p in plays if p["mark"] in ("?", "??")),
        "missed blunders, %": (100 * (p["charged"] < 0.04) for p in plays if p["true"] >= 0.08),
    }
    listed = "; ".join(f"{name} {mean_with_error(each, '.2f')}" for name, each in figures.items())
    milliseconds = 1000 * fmean(each["seconds"] for each in plays)
    return f"{level}, {len(found)} decisions: {listed}; {milliseconds:.1f} ms a turn"


def _rows(options, count):
    rows = reference_rows(options.verdicts, options)
    return rows[:: max(len(rows) // sized(count, options), 1)]


def verdicts(options):
    if not options.verdicts:
        yield _NEEDS_VERDICTS
        return
    for level in ("fast", "normal"):
        yield _summary(level, _verdicts(level, _rows(options, 10_000), options.jobs))


def deep_verdicts(options):
    """Both levels judge the same decisions, which makes their difference surer than either."""
    if not options.verdicts:
        yield _NEEDS_VERDICTS
        return
    rows = _rows(options, 5_000)
    normal, deep = (_verdicts(level, rows, options.jobs) for level in ("normal", "deep"))
    yield _summary("normal", normal)
    yield _summary("deep", deep)
    for kind in ("play", "cube"):
        gains = (1000 * (a[kind] - b[kind]) for a, b in zip(normal, deep, strict=True) if kind in a)
        yield f"deep saves {mean_with_error(gains, '.2f')} of the {kind} loss"


BENCHMARKS = (verdicts, deep_verdicts)
