"""`blotbook annotate`"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from blotbook.analysis.annotating import annotated, excerpts, noted_level
from blotbook.analysis.batch.reading import replays_in
from blotbook.analysis.decisions import BLUNDER, ERROR, GameReview, MatchReview
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.review.grading import review_all
from blotbook.analysis.running.failures import CLEAN, FAULTY, Failure
from blotbook.analysis.running.writing import make_folder
from blotbook.analysis.transcribe import as_blot
from blotbook.cli.options.common import (
    COUNT,
    LEVELS,
    force_option,
    jobs_option,
    level_option,
    min_loss_option,
    paths_argument,
    store_option,
)
from blotbook.cli.options.looks import look_of, look_options
from blotbook.cli.output.console import note, tell
from blotbook.cli.output.folders import fill, folder_meant, records_under
from blotbook.cli.output.outcomes import note_dropped
from blotbook.cli.output.outputs import Output, Rewrite, is_blot_in_place, is_same_file
from blotbook.cli.render.svg.diagram import Look
from blotbook.cli.render.terminal.diagnostics import brief
from blotbook.notation.blot.writer import blot_texts
from blotbook.notation.records import Match
from blotbook.notation.sources import Source
from blotbook.notation.wording import counted

if TYPE_CHECKING:
    from blotbook.cli.render.pages.story import MatchStory

_KINDS = {".blot": "blot", ".html": "html", ".htm": "html", ".md": "md"}


def _as_games(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> list[range]:
    ranges = []
    for word in re.sub(r"\s*[-–]\s*", "-", " ".join(given)).replace(",", " ").split():
        found = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", word)
        if not found or not 0 < int(found[1]) <= int(found[2] or found[1]):
            raise click.BadParameter("games count from 1, and are given as 2, as 2,5 or as 2-5")
        ranges.append(range(int(found[1]), int(found[2] or found[1]) + 1))
    return ranges


def _picked(
    replays: list[MatchReplay], match: int | None, games: list[range]
) -> tuple[dict[int, MatchReplay], set[int] | None]:
    """The matches by their numbers, and the games. A game alone is in the first match."""
    if not (match or games):
        return dict(enumerate(replays, 1)), None
    match = match or 1
    if match > len(replays):
        raise Failure(f"the file has {counted(len(replays), 'match', 'matches')}")
    if max((each[-1] for each in games), default=0) > (count := len(replays[match - 1].games)):
        raise Failure(f"match {match} has {counted(count, 'game')}")
    return {match: replays[match - 1]}, {game for each in games for game in each} or None


def _transcripts(
    replays: list[MatchReplay],
    reviews: dict[int, MatchReview],
    games: set[int] | None,
    min_loss: float,
    *,
    whole: bool,
) -> Iterator[Match]:
    """A `whole` transcript keeps the matches and games that were not picked."""
    for number, replay in enumerate(replays, 1):
        if number not in reviews:
            if whole:
                yield as_blot(replay)
            continue
        match = annotated(reviews[number], min_loss, games)
        yield from [match] if whole or games is None else excerpts(match, replay, games)


def _write_article(stories: list["MatchStory"], target: Output, look: Look) -> None:
    from blotbook.cli.render.pages.article import Article

    assert target.path
    folder = target.path.with_name(f"{target.path.stem}-diagrams")
    article = Article(stories, folder.name, look)
    if article.diagrams:
        make_folder(folder)
    # Each is checked before any is written.
    diagrams = [target.beside(folder / name, target.matches) for name in article.diagrams]
    target.write(article.text)
    for output, diagram in zip(diagrams, article.diagrams.values(), strict=True):
        output.write(diagram)


def _require_as_deep(
    path: str, replays: Iterable[MatchReplay], games: set[int] | None, level: str
) -> None:
    """`level` is empty where the engine's notes are only to be removed."""
    depths = ("", *LEVELS)
    for replay in replays:
        for number, game in enumerate(replay.match.games, 1):
            noted = noted_level(game) if games is None or number in games else ""
            if depths.index(noted) > depths.index(level):
                raise Failure(
                    f"{path} has notes of level {noted} in game {number}, which would be lost: "
                    f"use --level {noted}, name another file, or replace them with --force"
                )


@dataclass
class _Annotation:
    kind: str
    match: int | None
    games: list[range]
    # Empty for the author's notes alone.
    level: str
    min_loss: float
    look: Look
    jobs: int | None
    force: bool
    outcome: int = CLEAN

    def _reviews(self, replays: list[MatchReplay], only: set[int] | None) -> list[MatchReview]:
        if not self.level:
            return [MatchReview(r, "", [GameReview([], 0) for _ in r.games]) for r in replays]
        return review_all(replays, self.level, self.jobs, only)

    def _publish(self, reviews: dict[int, MatchReview], only: set[int] | None, to: Output) -> None:
        from blotbook.cli.render.pages.page import render_page
        from blotbook.cli.render.pages.story import tell

        stories = [tell(review, n, self.min_loss, only) for n, review in reviews.items()]
        if self.kind == "md":
            _write_article(stories, to, self.look)
        else:
            to.write(render_page(stories))

    def write(self, sources: list[Source], output: str) -> None:
        """All the matches of these files, as one."""
        names = [source.name for source in sources]
        if len(names) > 1 and any(is_same_file(output, name) for name in names):
            raise Failure(f"{output} is one of the inputs: name another file")
        in_place = self.kind == "blot" and is_blot_in_place(output, names[0])
        target = Rewrite(output) if in_place else Output(output, self.force, "annotate", names)
        read = [(source.name, replay) for source in sources for replay in replays_in(source, note)]
        replays = [replay for _, replay in read]
        picked, only = _picked(replays, self.match, self.games)
        if in_place and not self.force:
            _require_as_deep(output, picked.values(), only, self.level)
        for path, replay in (read[number - 1] for number in picked):
            if isinstance(target, Output):
                target.made_from(replay)
            for fault in replay.errors:
                click.echo(brief(path, fault), err=True)
                self.outcome = FAULTY
            if self.kind == "blot":
                note_dropped(path, replay.match)
        reviews = dict(zip(picked, self._reviews([*picked.values()], only), strict=True))
        if isinstance(target, Output) and self.kind != "blot":
            self._publish(reviews, only, target)
        else:
            matches = _transcripts(replays, reviews, only, self.min_loss, whole=in_place)
            target.write(blot_texts(matches))


@click.command()
@paths_argument
@click.option(
    "--output",
    "-o",
    metavar="OUT",
    default="-",
    help="A .html, .md or .blot file, or a folder.  [default: a transcript on standard output]",
)
@click.option(
    "--to",
    "kind",
    type=click.Choice(("html", "md", "blot")),
    help="What to write into a folder.  [default: html]",
)
@click.option(
    "--game",
    "games",
    metavar="N",
    multiple=True,
    callback=_as_games,
    help="Only these games: 2, or 2,5 or 2-5.",
)
@click.option("--match", type=COUNT, metavar="N", help="Only this match of the file.")
@click.option("--no-engine", is_flag=True, help="Give the author's notes alone.")
@level_option
@store_option
@min_loss_option(
    "Remark on decisions that lose at least this much. "
    f" [default: {ERROR}; {BLUNDER} in an article]"
)
@look_options
@jobs_option
@force_option
@click.pass_context
def annotate(
    ctx: click.Context,
    paths: tuple[str, ...],
    output: str,
    kind: str | None,
    games: list[range],
    match: int | None,
    no_engine: bool,
    level: str,
    min_loss: float | None,
    bottom: str | None,
    black_and_white: bool,
    jobs: int | None,
    force: bool,
) -> None:
    """Write an analysis as a transcript, a web page or an article.

    Where OUT is a folder, each record is written into it under its own name. An article's diagrams
    go in a folder beside it. A record is only changed if it is also OUT.
    """
    if not (found := [*records_under(paths)]):
        raise Failure("nothing to annotate: no backgammon records were found")
    folder = folder_meant(output, paths, found)
    named = _KINDS.get(Path(output).suffix.lower()) if output != "-" else "blot"
    if not folder and (named is None or kind not in (None, named)):
        endings = f".{kind}" if kind else ".blot, .html or .md"
        raise click.UsageError(f"OUT must end in {endings}, or be a folder")
    if (match or games) and len(found) > 1:
        raise click.UsageError("--match and --game pick from one file")
    kind = (kind if folder else named) or "html"
    look = look_of(bottom, black_and_white, needs="" if kind == "md" else "an article, OUT.md")
    if min_loss is None:
        min_loss = BLUNDER if kind == "md" else ERROR
    job = _Annotation(kind, match, games, "" if no_engine else level, min_loss, look, jobs, force)
    if folder:
        outcome = fill(folder, found, f".{kind}", lambda each, out: job.write([each], out))
        ctx.exit(max(outcome, job.outcome))
    job.write([source for _, source in found], output)
    if output != "-":
        tell(f"Wrote {output}")
    ctx.exit(job.outcome)
