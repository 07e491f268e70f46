"""`blotbook annotate`"""

from pathlib import Path

import click

from blotbook.analysis.review.decisions import BLUNDER, ERROR, MatchReview
from blotbook.cli.files import Failure, emit, load, status, write_atomically
from blotbook.cli.options import jobs_option, level_option, min_loss_option
from blotbook.cli.render.diagnostics import headline
from blotbook.cli.render.text import printable
from blotbook.notation.writer import write_blot

_KINDS = {".blot": ".blot", ".html": ".html", ".htm": ".html", ".md": ".md"}


def _write(reviews: list[MatchReview], output: str, kind: str, min_loss: float) -> None:
    from blotbook.analysis.review.annotating import annotated
    from blotbook.cli.render.article import Article
    from blotbook.cli.render.page import render_page
    from blotbook.cli.render.story import tell

    if kind == ".blot":
        emit(write_blot(annotated(review, min_loss) for review in reviews), output)
        return
    stories = [tell(review, number, min_loss) for number, review in enumerate(reviews, 1)]
    if kind == ".html":
        write_atomically(output, render_page(stories))
        return
    folder = Path(output).with_name(f"{Path(output).stem}-diagrams")
    article = Article(stories, folder.name)
    try:
        if article.diagrams:
            folder.mkdir(exist_ok=True)
    except OSError as error:
        raise Failure(f"{folder} cannot be made: {error.strerror}") from error
    for name, diagram in article.diagrams.items():
        write_atomically(folder / name, diagram)
    write_atomically(output, article.text)


@click.command()
@click.argument("path", metavar="FILE")
@click.option(
    "--output",
    "-o",
    metavar="OUT",
    default="-",
    help="A .blot, .html or .md file.  [default: a transcript on standard output]",
)
@level_option
@min_loss_option(
    "Remark on decisions that lose at least this much. "
    f" [default: {ERROR}; {BLUNDER} in an article]"
)
@jobs_option
@click.pass_context
def annotate(
    ctx: click.Context, path: str, output: str, level: str, min_loss: float | None, jobs: int | None
) -> None:
    """Write an analysis into the transcript, a web page or an article.

    An article's diagrams go in a folder beside it. FILE is only changed if it is also OUT.
    """
    kind = ".blot" if output == "-" else _KINDS.get(Path(output).suffix.lower())
    if kind is None:
        raise click.UsageError("OUT must end in .blot, .html or .md")
    if not Path(output).parent.is_dir():
        raise Failure(f"{output} cannot be written: there is no such folder")
    replays = load(path)
    for replay in replays:
        for fault in replay.errors:
            click.echo(headline(path, fault), err=True)

    from blotbook.cli.engines import review_all

    if min_loss is None:
        min_loss = BLUNDER if kind == ".md" else ERROR
    _write(review_all(replays, level, jobs), output, kind, min_loss)
    if output != "-":
        click.echo(f"Wrote {printable(output)}", err=True)
    ctx.exit(status(replays))
