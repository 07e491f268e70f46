"""`blotbook drill`"""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from blotbook.analysis.batch.drill import Deck, gather
from blotbook.analysis.drills.drill import MOST, NEW, Drill
from blotbook.analysis.drills.log import YEARS, Log
from blotbook.analysis.drills.marking import mark
from blotbook.analysis.running.failures import FAILED
from blotbook.analysis.running.host import host
from blotbook.cli.interactive.drilling import RefusedAnswerError, converse
from blotbook.cli.options.common import (
    COUNT,
    Number,
    alias_options,
    force_option,
    jobs_option,
    level_option,
    paths_argument,
    store_option,
)
from blotbook.cli.options.filters import filter_options
from blotbook.cli.options.playing import server_options
from blotbook.cli.output.console import note, tell
from blotbook.cli.output.outcomes import finish, tell_faults
from blotbook.cli.output.outputs import Output
from blotbook.cli.render.drills import ending_text
from blotbook.cli.render.text import wrapped
from blotbook.notation.wording import counted, listed

_MOST_CARDS = 1000


def _write_deck(target: Output, deck: Deck, level: str, top: int | None) -> None:
    from blotbook.cli.render.pages.anki import anki_deck

    questions = sorted(deck.questions.values(), key=lambda each: -each.cost)[: top or _MOST_CARDS]
    if len(questions) < len(deck.questions) and not top:
        deck.notes.append(f"only the {_MOST_CARDS:,} costliest are written: --top allows more")
    if questions:
        target.matches = deck.matches
        with host().progress("Writing", len(questions)) as advance:
            answers = ((mark(each, None, level), advance(1))[0] for each in questions)
            target.write(anki_deck(answers))
    tell(
        f"Wrote {counted(len(questions), 'card')}."
        if questions
        else "There is no mistake to drill."
    )


def _opened(path: Path | None) -> Log:
    log = Log(path)
    log.read()
    for lines, why in ((log.damaged, "damaged"), (log.later, "from a later release")):
        if lines:
            some = listed([*map(str, lines[:10]), *(["more"] if lines[10:] else [])])
            which = f"lines {some} are" if lines[1:] else f"line {some} is"
            note(f"{log.path}: {which} {why}, and kept but not used")
    return log


@click.command()
@paths_argument
@click.option(
    "--player", metavar="NAME", multiple=True, help="Whose mistakes.  [default: all but Engine's]"
)
@filter_options
@click.option("--new", type=Number(0), default=NEW, show_default=True, help="New questions to add.")
@click.option("--top", type=COUNT, help=f"The most questions to ask.  [default: {MOST}]")
@click.option("--board", is_flag=True, help="Answer on the board in the browser.")
@server_options
@click.option(
    "--log",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where the answers are kept.  [default: in your data folder]",
)
@click.option("--now", type=click.DateTime(), metavar="TIME", help="Act as if it were this time.")
@click.option("--anki", metavar="OUT", help="Write the questions as an Anki deck, and ask none.")
@force_option
@alias_options
@level_option
@store_option
@jobs_option
def drill(
    paths: tuple[str, ...],
    new: int,
    top: int | None,
    board: bool,
    port: int,
    no_browser: bool,
    log: Path | None,
    now: datetime | None,
    anki: str | None,
    force: bool,
    **options: Any,
) -> None:
    """Be asked your own mistakes again, each on the day when you are about to forget it.

    The questions that are due come first, and then a few new ones, the costliest first. A file of
    positions is asked as it stands.
    """
    if anki and board:
        raise click.UsageError("--anki asks nothing, so it does not go with --board")
    if now and now.year not in YEARS:
        raise click.BadParameter(
            f"the year must be from {YEARS[0]} to {YEARS[-1]}", param_hint="--now"
        )
    target = Output(anki, force, "drill", paths) if anki else None
    deck, level = gather(paths, **options), options["level"]
    tell_faults(deck)
    whose = {each.names[each.player]: None for each in deck.questions.values() if each.mistakes}
    if len(whose) > 1 and not options["player"]:
        note(f"these are the mistakes of {counted(len(whose), 'player')}: --player picks one")
    if deck.status == FAILED:
        finish(deck)
    if target:
        _write_deck(target, deck, level, top)
        finish(deck)
    sitting = Drill(
        deck.questions,
        _opened(log),
        level,
        lambda: (now or datetime.now()).astimezone(),
        new,
        top or MOST,
    )
    if board and sitting.asked:
        from blotbook.cli.board.app import App
        from blotbook.cli.board.drilling import Drilling
        from blotbook.cli.board.server import run

        run(App(), lambda: Drilling(sitting), port, no_browser)
    else:
        try:
            converse(sitting)
        except RefusedAnswerError as error:
            tell(f"{error}. The later answers are not read.", "Error")
            deck.has_errors = True
    click.echo(wrapped(ending_text(sitting)))
    finish(deck)
