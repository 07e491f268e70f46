"""`blotbook annotate`"""

from pathlib import Path

import click

from blotbook.analysis.review.decisions import BLUNDER, ERROR, MatchReview
from blotbook.cli.render.diagnostics import brief
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import Failure, dropped_note, replays_in, status, write_atomically
from blotbook.cli.runtime.options import force_option, jobs_option, level_option, min_loss_option
from blotbook.cli.runtime.outputs import Output
from blotbook.notation.blot.writer import blot_texts
from blotbook.notation.records import Format

_KINDS = {".blot": ".blot", ".html": ".html", ".htm": ".html", ".md": ".md"}


def _write(reviews: list[MatchReview], output: Output, kind: str, min_loss: float) -> None:
    from blotbook.analysis.review.annotating import annotated
    from blotbook.cli.render.article import SIGNATURE, Article
    from blotbook.cli.render.page import render_page
    from blotbook.cli.render.story import tell

    if kind == ".blot":
        output.write_records(blot_texts(annotated(r, min_loss) for r in reviews), Format.BLOT)
        return
    stories = [tell(review, number, min_loss) for number, review in enumerate(reviews, 1)]
    if kind == ".html":
        output.write_other(render_page(stories))
        return
    output.require_no_record(SIGNATURE)
    path = Path(output.path or "")
    folder = path.with_name(f"{path.stem}-diagrams")
    article = Article(stories, folder.name)
    try:
        if article.diagrams:
            folder.mkdir(exist_ok=True)
    except OSError as error:
        raise Failure(f"{folder} cannot be made: {error.strerror}") from error
    for name, diagram in article.diagrams.items():
        write_atomically(folder / name, diagram)
    output.write_other(article.text, signature=SIGNATURE)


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
@force_option
@click.pass_context
def annotate(
    ctx: click.Context,
    path: str,
    output: str,
    level: str,
    min_loss: float | None,
    jobs: int | None,
    force: bool,
) -> None:
    """Write an analysis into the transcript, a web page or an article.

    An article's diagrams go in a folder beside it. FILE is only changed if it is also OUT.
    """
    kind = ".blot" if output == "-" else _KINDS.get(Path(output).suffix.lower())
    if kind is None:
        raise click.UsageError("OUT must end in .blot, .html or .md")
    if not Path(output).parent.is_dir():
        raise Failure(f"{output} cannot be written: there is no such folder")
    replays = list(replays_in(path))
    for replay in replays:
        for fault in replay.errors:
            click.echo(brief(path, fault), err=True)
        if replay.match.dropped and kind == ".blot":
            click.echo(dropped_note(path, replay.match), err=True)

    from blotbook.cli.runtime.engines import review_all

    if min_loss is None:
        min_loss = BLUNDER if kind == ".md" else ERROR
    _write(review_all(replays, level, jobs), Output(output, force, path), kind, min_loss)
    if output != "-":
        click.echo(f"Wrote {printable(output)}", err=True)
    ctx.exit(status(replays))
