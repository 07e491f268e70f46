"""A blank score sheet for one game, to print."""

from collections.abc import Iterator

from blotbook.analysis.rules.variants import Rules
from blotbook.cli.render.pages.web import render
from blotbook.notation.records import Match

_CALLS = "No move: the roll and `pass`. `double`, `take`, `drop` and `resign` each get a cell."
_MOVES = "Count from your own side. `*` hits and `(2)` repeats."
# These tags are in the title, or have a place of their own.
_PLACED = {
    *("variant", "setup", "dice", "house"),
    *("event", "round", "date", "length", "game", "sheet", "white", "black"),
}


def _guide(rules: Rules) -> tuple[str, str]:
    if rules.family.has_transfers:
        return (
            "The thrown dice are a and b. `a>b(2)` sends two pips, `b>5@22` one to the 5 on 22, "
            "and `3@bar>a` takes one.",
            "`in/23` enters, `6@24/19` moves the 6, `24+22/19*` picks up and hits, "
            "`high@19` charges. `63r` has a red 3.",
        )
    if not rules.variant.pairs:
        return f"A turn is `61: bar/24 13/7*` or `33: 6/3(2) 3/off(2)`. {_MOVES}", _CALLS
    held = " ".join(("63", "44", "61")[-rules.variant.pairs :])
    return f"Start with `holds {held}`. A turn is `61: bar/24 13/7* → 54`. {_MOVES}", _CALLS


def render_blank_sheet(match: Match, rules: Rules) -> Iterator[str]:
    """A power-transfer game takes several sheets, so its rows are tall and left unnumbered."""
    long = rules.family.has_transfers
    rows = 20 if long else 30 - bool(rules.variant.pairs)
    return render(
        "sheet.html",
        title=rules.title,
        tag=match.tag,
        others=[tag for name, tag in match.tags.items() if name not in _PLACED],
        rules=rules,
        guide=_guide(rules),
        roll="Dice" if long else "Pair" if rules.variant.pairs else "Roll",
        rows=rows,
        numbered=not long,
    )
