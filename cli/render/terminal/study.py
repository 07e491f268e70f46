"""The report of `study`."""

from click import style

from blotbook.analysis.decisions import Located
from blotbook.analysis.reasons.reasons import verdict
from blotbook.analysis.studies.leaks import Theme
from blotbook.analysis.studies.study import Study
from blotbook.cli.render.reviews import holding_text
from blotbook.cli.render.studies import (
    GUESSED,
    FindCommand,
    leak_text,
    no_leak_text,
    rating_text,
    sections,
    totals_text,
    trend_text,
)
from blotbook.cli.render.text import printable, wrapped


def _leaks_text(study: Study, command: FindCommand) -> str:
    lines = [
        f"{wrapped(leak_text(leak))}\n    {printable(command(study, leak.theme))}"
        for leak in study.leaks or ()
    ]
    if not lines:
        every = printable(command(study, Theme("every mistake", ())))
        lines = [wrapped(f"{no_leak_text(study)} This lists every mistake:"), f"    {every}"]
    return "\n".join(["Leaks\n", *lines])


def _mistake_text(place: int, mistake: Located) -> str:
    decision, names = mistake.decision, mistake.names
    against = f"Against {names[decision.player.opponent]}{holding_text(decision)}"
    lines = [f"{against}: {decision.played} {decision.mark}", verdict(decision, names)]
    head = style(printable(f"{place:>2}. {decision.loss:.3f}  {mistake.place}"), bold=True)
    if mistake.after_guess:
        lines.append(GUESSED)
    return "\n".join([head, *(wrapped(f"    {printable(line)}") for line in lines)])


def study_text(study: Study, command: FindCommand) -> str:
    title = style(printable(f"{study.name}: rating {rating_text(study.rating)}"), bold=True)
    blocks = [wrapped(f"{title} (lower is better; ± is one standard error)\n{totals_text(study)}")]
    blocks += [_leaks_text(study, command)]
    blocks += (section.text() for section in sections(study))
    blocks += [wrapped(printable(trend_text(study, with_paths=True)))]
    if study.worst:
        blocks += ["Worst mistakes", *(_mistake_text(*each) for each in enumerate(study.worst, 1))]
    return "\n\n".join(blocks)
