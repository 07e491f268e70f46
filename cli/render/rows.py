"""A graded decision as a JSON object that needs no other."""

from typing import Any

from blotbook.analysis.review.decisions import LEAST_LOSS, Located, Option
from blotbook.analysis.review.plans import plan_of
from blotbook.analysis.review.reasons import reason
from blotbook.analysis.transcribe import as_question
from blotbook.cli.render.figures import chances_json, losses_json, rounded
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
        "mark": decision.mark,
        "reason": reason(decision, names) if decision.loss >= LEAST_LOSS else "",
        "luck": rounded(decision.luck),
        "forced": decision.forced,
        "counts": decision.counts,
        "exhaustive": decision.exhaustive,
        "after_guess": located.after_guess,
        "position": write_blot([as_question(situation, names, decision.roll)]),
    } | ({"xgid": write_xgid(snapshot)} if snapshot else {})
