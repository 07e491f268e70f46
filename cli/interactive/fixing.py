"""What `check --fix` asks on a terminal."""

import click

from blotbook.analysis.replay.results import MatchReplay
from blotbook.cli.render.summaries import repair_text
from blotbook.cli.render.terminal.diagnostics import render_diagnostic
from blotbook.cli.render.text import printable
from blotbook.notation.diagnostics import Diagnostic, Fix


def ask(path: str, fault: Diagnostic, replay: MatchReplay) -> tuple[Fix, ...] | None:
    bare = fault._replace(fixes=(), together=(), notes=())
    lines = [render_diagnostic(path, bare, replay, always_board=True), ""]
    for number, repair in enumerate(fault.repairs, 1):
        where, how = repair_text(fault, repair)
        lines.append(f"  {number}) {where}: {printable(how)}")
        lines += [
            f"     was: {printable(replay.match.lines[fix.line].strip())}" for fix in repair[:4]
        ]
    click.echo("\n".join(lines), err=True)
    numbers = [str(number) for number in range(1, len(fault.repairs) + 1)]
    single = len(numbers) == 1
    question = f"A repair is a guess. Apply it? ({'y' if single else '/'.join(numbers)}/n)"
    words = ["n", "no", "y", "yes"] if single else ["n", "no"]
    choices = click.Choice([*numbers, *words], case_sensitive=False)
    answer = click.prompt(question, "n", type=choices, show_choices=False, err=True)
    click.echo(err=True)
    return None if answer[0] == "n" else fault.repairs[int(answer) - 1 if answer.isdigit() else 0]
