"""`blotbook check`"""

import sys
from functools import partial

import click

from blotbook.analysis.identity.disagreements import Disagreements
from blotbook.analysis.identity.matches import Matches
from blotbook.analysis.identity.summary import MatchSummary, summarize
from blotbook.analysis.replay.results import MatchReplay
from blotbook.cli.render.terminal.check_report import (
    ConciseReport,
    CsvReport,
    Finding,
    JsonReport,
    Report,
    TextReport,
)
from blotbook.cli.render.terminal.diagnostics import render_diagnostic
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.files import FAILED, note_results_with_transcripts
from blotbook.cli.runtime.options import format_option, jobs_option, paths_argument, strict_option
from blotbook.cli.runtime.workers import progress
from blotbook.notation.diagnostics import Severity

_REPORTS = {"concise": ConciseReport, "jsonl": JsonReport, "csv": CsvReport}
_LEFT_ALONE = (
    "note: --guess repairs a game only if one explanation of all its errors is clearly the best. "
    "On a terminal, --fix alone lets you choose."
)


def _digest(path: str, replay: MatchReplay, *, text: bool) -> tuple[MatchSummary, list[Finding]]:
    findings = [
        Finding(diagnostic, render_diagnostic(path, diagnostic, replay) if text else "")
        for diagnostic in replay.diagnostics
    ]
    return summarize(path, replay), findings


@click.command()
@paths_argument
@format_option("text", "concise", "jsonl", "csv")
@strict_option
@click.option(
    "--fix",
    is_flag=True,
    help="Mend spelling, hit marks and turn numbers. On a terminal, also ask about each guess.",
)
@click.option(
    "--guess",
    is_flag=True,
    help="With --fix, also apply a game's repairs unasked, if no other explanation comes close.",
)
@click.option("--quiet", "-q", is_flag=True, help="Do not list the matches.")
@jobs_option
@click.pass_context
def check(
    ctx: click.Context,
    paths: tuple[str, ...],
    form: str,
    strict: bool,
    fix: bool,
    guess: bool,
    quiet: bool,
    jobs: int | None,
) -> None:
    """Replay every game and report what is illegal.

    A PATH is a file, a folder, a .zip archive, or - for standard input.
    """
    if guess and not fix:
        raise click.UsageError("--guess goes with --fix")
    batch, saved = Batch(paths), []
    if fix:
        from blotbook.cli.interactive.fixing import fix_file

        ask = sys.stdin.isatty() and sys.stderr.isatty() and sys.stdout.isatty()
        saved = [fix_file(s, guess=guess, ask=ask, to_stderr=form != "text") for s in batch.sources]
    summaries = []
    with progress("Checking", batch.size, wanted=batch.is_large) as bar:
        report: Report
        if form == "text":
            alone = len(batch.sources) == 1 and not batch.is_large
            report = TextReport(bar.echo, list_games=alone, quiet=quiet)
        else:
            report = _REPORTS[form](bar.echo)
        for chunk in batch.run(partial(_digest, text=form == "text"), jobs):
            report.path = chunk.path
            for summary, findings in chunk.digests:
                summaries.append(summary)
                for finding in findings:
                    report.finding(finding)
                report.match(summary)
            report.end_of_part()
            if chunk.failure:
                report.finding(Finding(chunk.failure, render_diagnostic(chunk.path, chunk.failure)))
            bar.advance(chunk.size)
        matches = Matches(summaries)
        for path, clash in Disagreements(matches).diagnostics():
            report.path = path
            report.finding(Finding(clash, render_diagnostic(path, clash)))
        report.close(batch.files, len(batch.skipped))
    note_results_with_transcripts(matches)
    if guess and any(summary.errors for summary in summaries):
        click.echo(_LEFT_ALONE, err=True)
    faulty = report.count(Severity.ERROR) > 0 or (strict and report.count(Severity.WARNING) > 0)
    ctx.exit(batch.status(faulty=faulty) if all(saved) else FAILED)
