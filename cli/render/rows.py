"""A graded decision or a hint, as a JSON object that needs no other."""

from collections.abc import Iterator
from typing import Any

from blotbook.analysis.decisions import LEAST_LOSS, Decision, Located, MatchReview, Option
from blotbook.analysis.engine.advice import CubeAdvice
from blotbook.analysis.hints.advice import Hint
from blotbook.analysis.reasons.wording import reason
from blotbook.analysis.themes.plans import plan_of
from blotbook.analysis.transcribe import as_question
from blotbook.cli.render.figures import caveats, chances_json, losses_json, rounded
from blotbook.notation.actions import pair_name
from blotbook.notation.blot.writer import write_blot
from blotbook.notation.formats.position_ids import write_xgid
from blotbook.notation.records import Player


def _option_json(option: Option) -> dict[str, Any]:
    action = {"roll": str(option.roll)} if option.roll else {"roll": None, "action": option.text}
    return (
        action
        | {"play": option.text, "equity": rounded(option.equity), "plies": option.plies}
        | chances_json(option.chances)
    )


def _mwc_json(decision: Decision) -> dict[str, float]:
    left, loss = decision.stakes.worth(decision.played.equity), decision.loss * decision.stakes.unit
    return {"mwc": rounded(left), "mwc_loss": rounded(loss)}


def decision_json(located: Located) -> dict[str, Any]:
    decision, names = located.decision, located.names
    situation, (value, owner) = decision.event.before, decision.event.before.cube
    snapshot = situation._replace(roll=decision.roll).snapshot
    plan = plan_of(situation.seen_by(decision.player))
    return {
        "path": located.path,
        "match": located.match,
        "game": located.game,
        "turn": decision.event.turn,
        "line": decision.line,
        "player": decision.player.letter,
        "name": names[decision.player],
        "opponent": names[decision.player.opponent],
        "date": located.date,
        "variant": situation.rules.variant.name,
        "length": situation.rules.length,
        "score": list(situation.score),
        "crawford": situation.crawford,
        "cube": {"value": value, "owner": None if owner is None else owner.letter},
        "hands": {p.letter: [*map(pair_name, situation.holdings.hands[p])] for p in Player},
        "plan": plan.name,
        "side": plan.side,
        "kind": decision.kind,
        "played": _option_json(decision.played),
        "best": _option_json(decision.best),
        "alternatives": [_option_json(option) for option in decision.options],
        **losses_json(decision.parts),
        "error": rounded(decision.error),
        "mark": decision.mark,
        **(_mwc_json(decision) if situation.rules.length else {}),
        "reason": reason(decision, names) if decision.loss >= LEAST_LOSS else "",
        "luck": rounded(decision.luck),
        "forced": decision.forced,
        "counts": decision.counts,
        "exhaustive": decision.exhaustive,
        "after_guess": located.after_guess,
        "position": write_blot([as_question(situation, names, decision.roll)]),
    } | ({"xgid": write_xgid(snapshot)} if snapshot else {})


def totals_json(path: str, number: int, review: MatchReview) -> Iterator[dict[str, Any]]:
    """For each player of a match."""
    adjusted, unit = review.luck_adjusted, "mwc" if review.replay.rules.length else "points"
    for player, tally in zip(Player, review.tallies, strict=True):
        yield {
            "path": path,
            "match": number,
            "player": player.letter,
            "name": review.replay.names[player],
            "rating": None if tally.rating is None else round(tally.rating, 2),
            "decisions": tally.decisions,
            "doubtful": tally.doubtful,
            "errors": tally.errors,
            "blunders": tally.blunders,
            "loss": rounded(tally.loss),
            "luck": rounded(tally.luck),
            f"{unit}_loss": rounded(tally.staked_loss),
            f"{unit}_luck": rounded(tally.staked_luck),
            "luck_adjusted": adjusted and rounded(adjusted[player]),
        }


def _play_json(option: Option) -> dict[str, Any]:
    found = _option_json(option) | {"exact": option.exact}
    if option.errors:
        found["equity_error"], found["win_error"] = map(rounded, option.errors)
    return found


def _cube_json(cube: CubeAdvice | None, take_point: float | None = None) -> dict[str, Any]:
    if cube is None:
        return {"action": "no double", "available": False}
    found = {
        "action": cube.action,
        "available": True,
        "answer": cube.answer,
        "too_good": cube.too_good,
        "no_double": rounded(cube.no_double),
        "double_take": rounded(cube.take),
        "double_pass": rounded(cube.drop),
        "cubeless": rounded(cube.cubeless),
        "plies": cube.plies,
        "error": rounded(cube.error),
        "exact": cube.exact,
        **chances_json(cube.chances),
    }
    if take_point is not None:
        found["take_point"] = rounded(take_point)
    if cube.errors:
        found["no_double_error"], found["double_take_error"] = map(rounded, cube.errors)
    return found


def hint_json(hint: Hint, names: tuple[str, str]) -> dict[str, Any]:
    exhaustive = not hint.decision or hint.decision.exhaustive
    found = {
        "cube": _cube_json(hint.cube, hint.take_point),
        "candidates": [*map(_play_json, hint.plays)],
        "reason": hint.reason(names),
        "exhaustive": exhaustive,
        "notes": caveats(hint.situation.rules, hint.asked.level, exhaustive=exhaustive),
    }
    if hint.doubled:
        found["doubled"] = True
    if graded := hint.graded:
        own = graded.played
        found["played"] = _play_json(own) if own.roll else {"action": own.text}
        found |= losses_json(graded.parts) | {"error": rounded(graded.error), "mark": graded.mark}
    if hint.scores:
        found["scores"] = [
            {"doubler_away": ours, "taker_away": theirs}
            | _cube_json(cube)
            | ({"best": _play_json(best)} if best else {})
            for (ours, theirs), (cube, best) in hint.scores.items()
        ]
    return found
