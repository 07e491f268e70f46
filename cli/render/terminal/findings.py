"""A decision that `find` has found, as one line."""

from click import style

from blotbook.analysis.decisions import LEAST_LOSS, Located
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.themes.kinds import aways_of, table_for
from blotbook.analysis.themes.plans import plan_of
from blotbook.cli.render.terminal.analysis import COLOURS
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import printable


def score_text(table: Situation) -> str:
    """For the player on turn."""
    if not (aways := aways_of(table)):
        return "money"
    return "{}-away {}-away".format(*aways) + (" Crawford" if table.crawford else "")


def finding_text(found: Located, *, board: bool = False) -> str:
    decision, table = found.decision, table_for(found.decision.event)
    loss, mark = decision.loss, decision.mark
    facts = [found.names[decision.player], score_text(table), str(plan_of(table))]
    facts += [] if found.pips_away is None else [f"{found.pips_away} pips away"]
    facts += ["after a guess"] if found.after_guess else []
    better = f" (best {decision.best})" if loss >= LEAST_LOSS else ""
    verdict = f"{loss:.3f} {mark:<2}"
    verdict = style(verdict, fg=COLOURS[mark]) if mark in COLOURS else verdict
    line = (
        f"{verdict} {printable(f'{found.address}: ' + ', '.join(facts))}: {decision.played}{better}"
    )
    return f"{line}\n{draw_board(decision.event.before, found.names)}\n" if board else line
