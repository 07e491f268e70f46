"""A blank score sheet for one game, to print."""

from blotbook.analysis.rules.variants import Rules
from blotbook.cli.render.web import render
from blotbook.notation.records import Match

# The millimetres that the rows may fill, on A4 or Letter paper.
_ROOM = 203
_CALLS = (
    "With no move, write the roll and `pass`. `double`, `take`, `drop` and `resign` each take "
    "a cell, in the column of the player who says it."
)
_MOVES = "`*` hits, `(2)` repeats, and each player counts from their own side."


def _guide(rules: Rules) -> tuple[str, str]:
    if rules.family.red_dice:
        return (
            "The thrown dice are a and b, as written. `a>b(2)` sends two pips, `b>5@22` sends one "
            "to the 5 on 22, and `3@bar>a` takes one. `63r` has a red 3.",
            "`in/23` enters, `6@24/19` moves the 6, `24+22/19*` picks up and hits, `2/off` bears "
            "off, `high@19` charges. Count from your own side.",
        )
    if not rules.variant.pairs:
        return f"A turn is `61: 13/7* 8/7`, `33: bar/22 6/3(2) 3/off`. {_MOVES}", _CALLS
    held = " ".join(("63", "44", "61")[-rules.variant.pairs :])
    return f"Start with `holds {held}`. A turn is `61: 13/7* bar/24 → 54`: {_MOVES}", _CALLS


def render_blank_sheet(match: Match, rules: Rules) -> str:
    """A power-transfer game takes several sheets, so its rows are tall and left unnumbered."""
    long = rules.family.red_dice
    rows = 20 if long else 30 - bool(rules.variant.pairs)
    return render(
        "sheet.html",
        title=rules.describe().rpartition(", ")[0],
        tag=match.tag,
        rules=rules,
        guide=_guide(rules),
        roll="Throw" if long else "Pair" if rules.variant.pairs else "Roll",
        rows=rows,
        numbered=not long,
        height=round(_ROOM / (rows + bool(rules.variant.pairs)), 1),
    )
