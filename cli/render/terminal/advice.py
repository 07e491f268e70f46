"""Shows the engine's advice on one position."""

from collections import Counter
from string import ascii_letters
from typing import Any

from click import style

from blotbook.analysis.engine.advice import Candidate, CubeAdvice
from blotbook.analysis.review.decisions import equity_text
from blotbook.analysis.review.hints import MOST_AWAY, AtScore, Hint
from blotbook.analysis.review.reasons import named_losses
from blotbook.analysis.rules.position import Shift
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.figures import caveats, chances_json, losses_json, rounded
from blotbook.cli.render.narration import turn_text
from blotbook.cli.render.tables import Row, fitted_table, table
from blotbook.notation.actions import Charge
from blotbook.notation.records import Score


def _candidate_json(candidate: Candidate, situation: Situation) -> dict[str, Any]:
    found = {
        "roll": str(candidate.play.roll),
        "play": situation.rules.play_text(situation.position, candidate.play),
        "equity": rounded(candidate.equity),
        "plies": candidate.plies,
        **chances_json(candidate.chances),
        "exact": candidate.exact,
    }
    if candidate.errors:
        found["equity_error"], found["win_error"] = map(rounded, candidate.errors)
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
        **chances_json(cube.chances),
    }
    if take_point is not None:
        found["take_point"] = rounded(take_point)
    if cube.errors:
        found["no_double_error"], found["double_take_error"] = map(rounded, cube.errors)
    return found


def hint_json(hint: Hint, reason: str) -> dict[str, Any]:
    found = {
        "cube": _cube_json(hint.cube, hint.take_point),
        "candidates": [_candidate_json(candidate, hint.situation) for candidate in hint.candidates],
        "reason": reason,
        "exhaustive": hint.exhaustive,
        "notes": caveats(hint.situation.rules, hint.level, exhaustive=hint.exhaustive),
    }
    if hint.doubled:
        found["doubled"] = True
    if hint.played and hint.parts:
        found["played"] = _candidate_json(hint.played, hint.situation)
    elif hint.action:
        found["played"] = {"action": hint.action}
    if hint.parts:
        found |= losses_json(hint.parts) | {"mark": hint.mark}
    if hint.scores:
        found["scores"] = [
            {"doubler_away": ours, "taker_away": theirs}
            | _cube_json(cube)
            | ({"best": _candidate_json(best, hint.situation)} if best else {})
            for (ours, theirs), (cube, best) in hint.scores.items()
        ]
    return found


def _cube_text(hint: Hint, cube: CubeAdvice) -> str:
    action = "too good to double" if cube.too_good else cube.action
    if not cube.should_double:
        action += f" (if doubled, {cube.answer})"
    earlier = "" if hint.cube_situation.cube == hint.situation.cube else " before it was turned"
    held, taken = (f" ±{error:.3f}" for error in cube.errors) if cube.errors else ("", "")
    lines = (
        style(f"Cube{earlier}: {action}", bold=True),
        f"no double {cube.no_double:+.3f}{held}, double and take {cube.take:+.3f}{taken}, "
        f"pass {cube.drop:+.3f}; wins {cube.chances.win:.1%}",
        f"cubeless {cube.cubeless:+.3f}; "
        f"the taker wins {1 - cube.chances.win:.1%} and needs {hint.take_point:.1%}",
    )
    return "\n  ".join(lines)


def _by_score(corner: str, cells: dict[Score, str]) -> str:
    aways = range(1, MOST_AWAY + 1)
    rows = [(f"{ours}-away", *(cells[ours, theirs] for theirs in aways)) for ours in aways]
    heads = (corner, *(f"{away}-away" for away in aways))
    return table(heads, rows, "l" * len(heads))


def _cubes_by_score(scores: dict[Score, AtScore]) -> str:
    def cell(cube: CubeAdvice | None) -> str:
        if cube is None:
            return "-"
        return (
            "TG" if cube.too_good else f"D/{cube.answer[0].upper()}" if cube.should_double else "ND"
        )

    return (
        f"{_by_score('Doubler', {score: cell(cube) for score, (cube, _) in scores.items()})}\n"
        "Columns are the points that the taker needs, and 1-away is after the Crawford game.\n"
        "ND no double; D/T double, take; D/P double, pass; TG too good; - the cube is dead."
    )


def _plays_by_score(scores: dict[Score, AtScore], situation: Situation) -> str:
    plays = {score: best.play for score, (_, best) in scores.items() if best}
    texts = {score: f"{play.roll}: {situation.play_text(play)}" for score, play in plays.items()}
    commonest = (text for text, _ in Counter(texts.values()).most_common())
    # Numbers would look like scores.
    letters = dict(zip(commonest, ascii_letters, strict=False))
    if len(letters) == 1:
        return f"{next(iter(letters))} is the best play at every score up to {MOST_AWAY}-away."
    lines = [
        _by_score("Best play", {score: letters[text] for score, text in texts.items()}),
        "Columns are the points that the opponent needs, and 1-away is after the Crawford game.",
    ]
    return "\n".join([*lines, *(f"{letter}) {text}" for text, letter in letters.items())])


def _remarks(hint: Hint) -> list[list[str]]:
    remarks = [["solved"] if candidate.exact else [] for candidate in hint.candidates]
    for candidate, own in zip(hint.candidates, remarks, strict=True):
        if candidate is hint.played:
            own.append("yours")
    for kind, label in ((Shift, "best with no transfer"), (Charge, "best with no charge")):
        uses = [any(isinstance(step, kind) for step in c.play.steps) for c in hint.candidates]
        if uses and uses[0] and not all(uses):
            remarks[uses.index(False)].append(label)
    return remarks


def _candidates_table(hint: Hint) -> str:
    situation, best, rows = hint.situation, hint.candidates[0], list[Row]()
    for candidate, remarks in zip(hint.candidates, _remarks(hint), strict=True):
        equity = equity_text(candidate.equity, rough=candidate.is_rough)
        if candidate.errors:
            equity += f" ±{candidate.errors[0]:.3f}"
        loss = "" if candidate is best else f"{best.equity - candidate.equity:.3f}"
        chances = candidate.chances
        shares = (f"{each:.1%}" for each in (chances.win, chances.win_gammon, chances.lose_gammon))
        play = situation.play_text(candidate.play)
        rows.append((candidate.play.roll, play, equity, loss, *shares, ", ".join(remarks)))
    headers = ("Roll", "Play", "Equity", "Loss", "Win", "Gammon", "Gammoned", "")
    shown = len(headers) if any(row[-1] for row in rows) else -1
    return fitted_table(headers[:shown], [row[:shown] for row in rows], "llrrrrrl"[:shown], long=1)


def hint_text(hint: Hint, reason: str, *, steps: bool = False) -> str:
    """The reason must be printable. `steps` tells the best turn of power-transfer in sentences."""
    situation, blocks = hint.situation, []
    if hint.cube and hint.doubled:
        blocks.append(style(f"Answer: {hint.cube.answer}", bold=True))
    if hint.cube:
        blocks.append(_cube_text(hint, hint.cube))
    if hint.scores and any(cube for cube, _ in hint.scores.values()):
        blocks.append(_cubes_by_score(hint.scores))
    if hint.scores and hint.candidates:
        blocks.append(_plays_by_score(hint.scores, situation))
    if hint.candidates:
        blocks.append(_candidates_table(hint))
    if hint.parts and hint.action:
        loss = hint.parts["cube"]
        verdict = f"loses {loss:.3f}" if round(loss, 3) else "is right"
        blocks.append(f"{hint.action.capitalize()} {verdict}.")
    elif hint.parts:
        loss = sum(hint.parts.values())
        split = ", ".join(named_losses(hint.parts))
        blocks.append(
            f"Your play loses {loss:.3f} ({split})." if split else "Your play is the best."
        )
    if hint.mark == "?!":
        blocks[-1] += " The search is not sure that it loses at all."
    if reason:
        blocks.append(reason)
    if steps and hint.candidates:
        blocks.append(
            f"The best turn, step by step:\n{turn_text(situation, hint.candidates[0].play)}"
        )
    blocks += caveats(situation.rules, hint.level, exhaustive=hint.exhaustive)
    return "\n\n".join(blocks)
