"""Shows the engine's advice on one position."""

from collections import Counter
from collections.abc import Mapping
from string import ascii_letters

from click import style

from blotbook.analysis.decisions import Decision
from blotbook.analysis.engine.advice import CubeAdvice
from blotbook.analysis.hints.advice import MOST_AWAY, AtScore, Hint
from blotbook.analysis.reasons.wording import named_losses
from blotbook.cli.render.figures import caveats
from blotbook.cli.render.narration import turn_text
from blotbook.cli.render.tables import Row, fits, fitted_table, table
from blotbook.cli.render.text import printable
from blotbook.notation.actions import Charge, Transfer
from blotbook.notation.records import Score


def _cube_text(hint: Hint, cube: CubeAdvice) -> str:
    action = "too good to double" if cube.too_good else cube.action
    if not cube.should_double:
        action += f" (if doubled, {cube.answer})"
    earlier = (
        "" if hint.asked.cube_situation.cube == hint.situation.cube else " before it was turned"
    )
    held, taken = (f" ±{error:.3f}" for error in cube.errors) if cube.errors else ("", "")
    lines = (
        style(f"Cube{earlier}: {action}", bold=True) + (" (solved)" if cube.exact else ""),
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


def _cubes_by_score(scores: Mapping[Score, AtScore]) -> str:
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


def _plays_by_score(scores: Mapping[Score, AtScore]) -> str:
    texts = {score: str(best) for score, (_, best) in scores.items() if best}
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


def _remarks(decision: Decision) -> list[list[str]]:
    remarks = [["solved"] if option.exact else [] for option in decision.options]
    for option, own in zip(decision.options, remarks, strict=True):
        if option is decision.own:
            own.append("yours")
    for kind, label in ((Transfer, "best with no transfer"), (Charge, "best with no charge")):
        uses = [kind in map(type, option.actions) for option in decision.options]
        if uses[0] and not all(uses):
            remarks[uses.index(False)].append(label)
    return remarks


def _plays_table(decision: Decision) -> str:
    best, rows = decision.best, list[Row]()
    for option, remarks in zip(decision.options, _remarks(decision), strict=True):
        equity = option.equity_text + (f" ±{option.errors[0]:.3f}" if option.errors else "")
        loss = "" if option is best else f"{best.equity - option.equity:.3f}"
        chances = option.chances
        shares = (f"{each:.1%}" for each in (chances.win, chances.win_gammon, chances.lose_gammon))
        rows.append((option.roll, option.text, equity, loss, *shares, ", ".join(remarks)))
    headers = ("Roll", "Play", "Equity", "Loss", "Win", "Gammon", "Gammoned", "")
    if any(row[-1] for row in rows) and fits(whole := table(headers, rows, "llrrrrrl")):
        return whole
    # Without room for a column of remarks, each follows its play.
    rows = [
        (roll, f"{play} ({remark})" if remark else play, *figures)
        for roll, play, *figures, remark in rows
    ]
    return fitted_table(headers[:-1], rows, "llrrrrr", long=1)


def _verdict(graded: Decision) -> str:
    loss, split = f"loses {graded.loss_text}", ", ".join(named_losses(graded.parts))
    if graded.kind == "cube":
        text = f"{graded.played.text.capitalize()} {loss if round(graded.loss, 3) else 'is right'}."
    else:
        text = f"Your play {loss} ({split})." if split else "Your play is the best."
    return f"{text} The search is not sure that it loses at all." if graded.is_unsure else text


def hint_text(hint: Hint, names: tuple[str, str], *, steps: bool = False) -> str:
    """`steps` tells the best turn of power-transfer in sentences."""
    situation, decision, blocks = hint.situation, hint.decision, []
    if hint.cube and hint.doubled:
        blocks.append(style(f"Answer: {hint.cube.answer}", bold=True))
    if hint.cube:
        blocks.append(_cube_text(hint, hint.cube))
    if hint.scores and any(cube for cube, _ in hint.scores.values()):
        blocks.append(_cubes_by_score(hint.scores))
    if hint.scores and decision:
        blocks.append(_plays_by_score(hint.scores))
    if decision:
        blocks.append(_plays_table(decision))
    if graded := hint.graded:
        blocks.append(_verdict(graded))
    if reason := hint.reason(names):
        blocks.append(printable(reason))
    if steps and decision:
        told = turn_text(situation, decision.best.play_in(situation))
        blocks.append(f"The best turn, step by step:\n{told}")
    blocks += caveats(
        situation.rules, hint.asked.level, exhaustive=not decision or decision.exhaustive
    )
    return "\n\n".join(blocks)
