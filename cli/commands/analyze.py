"""`blotbook analyze`"""

import json

import click

from blotbook.analysis.batch import analyze as library
from blotbook.analysis.batch.analyze import Reviewed
from blotbook.analysis.batch.reading import Fault
from blotbook.analysis.decisions import ERROR
from blotbook.analysis.identity.summary import summarize
from blotbook.cli.options.common import (
    Number,
    format_option,
    jobs_option,
    level_option,
    min_loss_option,
    paths_argument,
    store_option,
    strict_option,
)
from blotbook.cli.output.console import echo
from blotbook.cli.output.outcomes import finish
from blotbook.cli.render.rows import decision_json, totals_json
from blotbook.cli.render.summaries import match_line
from blotbook.cli.render.terminal.analysis import full_report, players_text, short_report
from blotbook.cli.render.terminal.diagnostics import brief, headline, render_diagnostic
from blotbook.cli.render.text import wrapped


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
@click.option("--totals", is_flag=True, help="Give only each player's totals.")
@format_option("text", "jsonl")
@strict_option
@jobs_option
def analyze(
    paths: tuple[str, ...],
    level: str,
    worst: int,
    every_mistake: bool,
    show_all: bool,
    totals: bool,
    min_loss: float | None,
    form: str,
    strict: bool,
    jobs: int | None,
) -> None:
    """Check, then grade every decision against its alternatives.

    A loss of 0.02 is an error (?) and of 0.08 a blunder (??). An illegal record is analysed as
    far as it replays.
    """
    if min_loss is None and every_mistake:
        min_loss = ERROR
    shown, gap = None if show_all else min_loss, ""

    def show(found: Reviewed | Fault) -> None:
        nonlocal gap
        if isinstance(found, Fault):
            echo(headline(found.path, found.diagnostic), err=form != "text")
            return
        path, number, review = found
        replay = review.replay
        faults = replay.diagnostics if strict else replay.errors
        if form == "jsonl":
            for fault in faults:
                echo(brief(path, fault), err=True)
            rows = (row for row in found.decisions if round(row.decision.loss, 4) >= (shown or 0))
            objects = totals_json(path, number, review) if totals else map(decision_json, rows)
            if lines := [*map(json.dumps, objects)]:
                echo("\n".join(lines))
            return
        blocks = [click.style(wrapped(match_line(summarize(path, replay))), bold=True)]
        blocks += (render_diagnostic(path, fault, replay, wrap=True) for fault in faults)
        if review.games and totals:
            blocks.append(players_text(review))
        elif review.games:
            is_short = shown is None and not show_all
            blocks.append(short_report(review, worst) if is_short else full_report(review, shown))
        echo(gap + "\n\n".join(blocks))
        gap = "\n"

    analysis = library.analyze(paths, level=level, strict=strict, jobs=jobs, each=show)
    if form == "text":
        # Each report has said so.
        analysis.assumed.clear()
    finish(analysis)
