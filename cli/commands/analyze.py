"""`blotbook analyze`"""

import json

import click

from blotbook.analysis.identity.summary import summarize
from blotbook.cli.render.summaries import match_line
from blotbook.cli.render.terminal.diagnostics import brief, headline, render_diagnostic
from blotbook.cli.render.text import wrapped
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.options import (
    Number,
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
@click.option(
    "--worst",
    type=Number(0),
    default=3,
    show_default=True,
    help="How many of the worst mistakes to show with their boards.",
)
@click.option("--every-mistake", is_flag=True, help="List every mistake instead, game by game.")
@min_loss_option("List every decision that loses at least this much instead.")
@click.option("--all", "show_all", is_flag=True, help="List every decision instead.")
@format_option("text", "jsonl")
@strict_option
@jobs_option
@click.pass_context
def analyze(
    ctx: click.Context,
    paths: tuple[str, ...],
    level: str,
    worst: int,
    every_mistake: bool,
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
    from blotbook.cli.render.rows import decision_json
    from blotbook.cli.render.terminal.analysis import full_report, short_report
    from blotbook.cli.runtime.engines import review_batch

    if min_loss is None and every_mistake:
        min_loss = ERROR
    shown = None if show_all else min_loss
    is_short = shown is None and not show_all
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
            blocks = [click.style(wrapped(match_line(summarize(path, replay))), bold=True)]
            blocks += (render_diagnostic(path, fault, replay, wrap=True) for fault in faults)
            if review.games:
                blocks.append(
                    short_report(review, worst) if is_short else full_report(review, shown)
                )
            bar.echo(gap + "\n\n".join(blocks))
            gap = "\n"
    ctx.exit(batch.status(faulty=faulty))
