"""`blotbook analyze`"""

import json

import click

from blotbook.analysis.identity.summary import summarize
from blotbook.cli.render.diagnostics import brief, headline, render_diagnostic
from blotbook.cli.render.summaries import match_line
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.options import (
    format_option,
    jobs_option,
    level_option,
    min_loss_option,
    paths_argument,
    store_option,
    strict_option,
)
from blotbook.cli.runtime.workers import progress
from blotbook.notation.diagnostics import Diagnostic


@click.command()
@paths_argument
@level_option
@store_option
@click.option("--all", "show_all", is_flag=True, help="Show every decision.")
@min_loss_option("Show decisions that lose at least this much.  [default: 0.02; all in jsonl]")
@format_option("text", "jsonl")
@strict_option
@jobs_option
@click.pass_context
def analyze(
    ctx: click.Context,
    paths: tuple[str, ...],
    level: str,
    show_all: bool,
    min_loss: float | None,
    form: str,
    strict: bool,
    jobs: int | None,
) -> None:
    """Check, then grade every decision against its alternatives.

    A loss of 0.02 is an error (?) and of 0.08 a blunder (??). An illegal record is analysed as
    far as it replays.
    """
    from blotbook.analysis.review.decisions import ERROR
    from blotbook.cli.render.reviews import review_text
    from blotbook.cli.render.rows import decision_json
    from blotbook.cli.runtime.engines import review_batch

    if min_loss is None and form == "text":
        min_loss = ERROR
    shown = None if show_all else min_loss
    batch, faulty = Batch(paths), False
    gap = ""
    with progress("Analysing", batch.size) as bar:
        for path, number, review in review_batch(batch, level, jobs, bar, notes=form != "text"):
            if isinstance(review, Diagnostic):
                bar.echo(headline(path, review), err=form != "text")
                continue
            replay = review.replay
            faults = replay.diagnostics if strict else replay.errors
            faulty = faulty or bool(faults)
            if form == "jsonl":
                for fault in faults:
                    bar.echo(brief(path, fault), err=True)
                found = review.located(path, number)
                rows = (row for row in found if round(row.decision.loss, 4) >= (shown or 0))
                if lines := [json.dumps(decision_json(row)) for row in rows]:
                    bar.echo("\n".join(lines))
                continue
            title = click.style(match_line(summarize(path, replay)), bold=True)
            errors = [render_diagnostic(path, fault, replay) for fault in faults]
            blocks = filter(None, [title, *errors, review_text(review, shown)])
            bar.echo(gap + "\n\n".join(blocks))
            gap = "\n"
    ctx.exit(batch.status(faulty=faulty))
