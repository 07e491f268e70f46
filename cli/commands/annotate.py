"""`blotbook annotate`"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.review.annotating import annotated, excerpts, noted_level
from blotbook.analysis.review.decisions import BLUNDER, ERROR, GameReview, MatchReview
from blotbook.analysis.transcribe import as_blot
from blotbook.cli.render.diagnostics import brief
from blotbook.cli.render.svg.diagram import Look
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import Failure, dropped_note, replays_in, status
from blotbook.cli.runtime.looks import look_of, look_options
from blotbook.cli.runtime.options import (
    COUNT,
    LEVELS,
    force_option,
    jobs_option,
    level_option,
    min_loss_option,
    store_option,
)
from blotbook.cli.runtime.outputs import Output, Rewrite, is_blot_in_place
from blotbook.notation.blot.writer import blot_texts
from blotbook.notation.records import Match
from blotbook.notation.wording import counted

if TYPE_CHECKING:
    from blotbook.cli.render.story import MatchStory

_KINDS = {".blot": ".blot", ".html": ".html", ".htm": ".html", ".md": ".md"}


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
            yield from [as_blot(replay)] * whole
            continue
        match = annotated(reviews[number], min_loss, games)
        yield from [match] if whole or games is None else excerpts(match, replay, games)


def _stories(
    reviews: dict[int, MatchReview], games: set[int] | None, min_loss: float
) -> Iterator["MatchStory"]:
    from blotbook.cli.render.story import tell

    for number, review in reviews.items():
        told = (g for n, g in enumerate(review.replay.games, 1) if games is None or n in games)
        graded = []
        if review.level:
            from blotbook.analysis.review.side_lines import grade_side_lines

            graded = [
                decision for game in told for decision in grade_side_lines(game, review.level)
            ]
        yield tell(review, number, min_loss, side_lines=graded, only=games)


def _write_article(stories: list["MatchStory"], target: Output, look: Look) -> None:
    from blotbook.cli.render.article import Article

    assert target.path
    folder = target.path.with_name(f"{target.path.stem}-diagrams")
    article = Article(stories, folder.name, look)
    try:
        if article.diagrams:
            folder.mkdir(exist_ok=True)
    except OSError as error:
        raise Failure(f"{folder} cannot be made: {error.strerror}") from error
    # Each is checked before any is written.
    diagrams = [target.beside(folder / name) for name in article.diagrams]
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


@click.command()
@click.argument("path", metavar="FILE")
@click.option(
    "--output",
    "-o",
    metavar="OUT",
    default="-",
    help="A .blot, .html or .md file.  [default: a transcript on standard output]",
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
    path: str,
    output: str,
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

    An article's diagrams go in a folder beside it. FILE is only changed if it is also OUT.
    """
    kind = ".blot" if output == "-" else _KINDS.get(Path(output).suffix.lower())
    if kind is None:
        raise click.UsageError("OUT must end in .blot, .html or .md")
    look = look_of(bottom, black_and_white, needs="" if kind == ".md" else "an article, OUT.md")
    in_place = kind == ".blot" and is_blot_in_place(output, path)
    inputs = [path, f"match {match or 1}"]
    target = Rewrite(output) if in_place else Output(output, force, "annotate", inputs)
    replays = list(replays_in(path))
    picked, only = _picked(replays, match, games)
    if in_place and not force:
        _require_as_deep(output, picked.values(), only, "" if no_engine else level)
    for replay in picked.values():
        for fault in replay.errors:
            click.echo(brief(path, fault), err=True)
        if replay.match.dropped and kind == ".blot":
            click.echo(dropped_note(path, replay.match), err=True)

    if min_loss is None:
        min_loss = BLUNDER if kind == ".md" else ERROR
    if no_engine:
        found = [MatchReview(r, "", [GameReview([], 0) for _ in r.games]) for r in picked.values()]
    else:
        from blotbook.cli.runtime.engines import review_all

        found = review_all([*picked.values()], level, jobs, only)
    reviews = dict(zip(picked, found, strict=True))
    if kind == ".blot":
        matches = _transcripts(replays, reviews, only, min_loss, whole=in_place)
        target.write(blot_texts(matches))
    elif kind == ".md":
        assert isinstance(target, Output)
        _write_article([*_stories(reviews, only, min_loss)], target, look)
    else:
        from blotbook.cli.render.page import render_page

        target.write([render_page([*_stories(reviews, only, min_loss)])])
    if output != "-":
        click.echo(f"Wrote {printable(output)}", err=True)
    ctx.exit(status([*picked.values()]))
