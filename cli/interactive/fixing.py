"""What `check --fix` does to a file, and what it asks on a terminal."""

from functools import partial

import click

from blotbook.analysis.fixing import Chooser, repaired, the_sure_repair
from blotbook.analysis.replay.results import MatchReplay
from blotbook.cli.render.summaries import repair_text
from blotbook.cli.render.terminal.diagnostics import render_diagnostic
from blotbook.cli.render.terminal.diffs import render_diff
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import Failure, unchanged, write_atomically
from blotbook.notation.diagnostics import Diagnostic, Fix, UnreadableError, UnwritableError
from blotbook.notation.encoding import decode, rewritten
from blotbook.notation.sources import Source


def _ask(path: str, fault: Diagnostic, replay: MatchReplay) -> tuple[Fix, ...] | None:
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


def fix_file(source: Source, *, guess: bool, ask: bool, to_stderr: bool) -> bool:
    """Shows the diff. Returns False if the file needed a change that could not be saved."""
    if source.name == "-" or source.archived:
        return True
    choose: Chooser | None = (
        the_sure_repair if guess else partial(_ask, source.name) if ask else None
    )
    try:
        parts = list(source.parts())
        olds = [decode(part.data)[0] for part in parts]
        news = [
            repaired(old, part.first_line, choose) for old, part in zip(olds, parts, strict=True)
        ]
        if olds != news:
            data = (
                p.data if o == n else rewritten(p.data, n)
                for p, o, n in zip(parts, olds, news, strict=True)
            )
            write_atomically(
                source.name,
                b"".join(data),
                unchanged(source.name, b"".join(part.data for part in parts)),
            )
            click.echo(render_diff(source.name, "".join(olds), "".join(news)) + "\n", err=to_stderr)
    except UnreadableError:
        # The check that follows reports it.
        return True
    except UnwritableError as error:
        Failure(f"{source.name} cannot be rewritten: {error}").show()
        return False
    except Failure as failure:
        failure.show()
        return False
    return True
