"""The report of `study`."""

from click import style

from blotbook.analysis.decisions import Located
from blotbook.analysis.reasons.wording import verdict
from blotbook.analysis.studies.leaks import Weakness
from blotbook.analysis.studies.study import Study
from blotbook.cli.render import studies
from blotbook.cli.render.drills import GUESSED
from blotbook.cli.render.reviews import holding_text
from blotbook.cli.render.text import printable, wrapped


def _item(head: str, lines: list[str]) -> str:
    indented = (wrapped(f"    {printable(line)}") for line in lines)
    return "\n".join([style(printable(head), bold=True), *indented])


def _theme_text(place: int, weakness: Weakness, study: Study, command: studies.Command) -> str:
    lines = [studies.theme_text(weakness, study), studies.example_text(weakness.example)]
    text = _item(f"{place:>2}. {studies.theme_title(weakness)}", lines)
    # The command is not wrapped, so that it can be copied.
    return f"{text}\n    {printable(command('drill', study, weakness))}"


def _mistake_text(place: int, mistake: Located) -> str:
    decision, names = mistake.decision, mistake.names
    against = f"Against {names[decision.player.opponent]}{holding_text(decision)}"
    lines = [f"{against}: {decision.played} {decision.mark}", verdict(decision, names)]
    if mistake.after_guess:
        lines.append(GUESSED)
    return _item(f"{place:>2}. {decision.loss:.3f}  {mistake.place}", lines)


def study_text(study: Study, command: studies.Command) -> str:
    title = style(printable(f"{study.name}: rating {studies.rating_text(study.rating)}"), bold=True)
    blocks = [
        wrapped(f"{title} (lower is better; ± is one standard error)\n{studies.totals_text(study)}")
    ]
    for section in (*studies.sections(study), *(section for section, _ in studies.trends(study))):
        blocks.append(section._replace(below=wrapped(section.below)).text())
    blocks.append(wrapped(printable(studies.undated_text(study, with_paths=True))))
    if study.worst:
        blocks += [
            studies.worst_title(study),
            *(_mistake_text(*each) for each in enumerate(study.worst, 1)),
        ]
    blocks += ["What to work on", wrapped(studies.leaks_text(study))]
    for place, weakness in enumerate(study.themes, 1):
        blocks.append(_theme_text(place, weakness, study, command))
    return "\n\n".join(filter(None, blocks))
