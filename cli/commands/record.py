"""`blotbook record`"""

import sys
from pathlib import Path
from typing import Any

import click

from blotbook.analysis.play.engine_session import EngineSession
from blotbook.analysis.running.failures import CLEAN, FAULTY
from blotbook.cli.interactive.open_record import open_record
from blotbook.cli.interactive.piping import read_pipe
from blotbook.cli.interactive.sessions import resumed, session_of, started
from blotbook.cli.interactive.transcribing import Prompt
from blotbook.cli.options.common import store_option
from blotbook.cli.options.playing import Players, playing_options
from blotbook.cli.options.tags import given_tags, rule_options
from blotbook.cli.render.text import printable


@click.command()
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@rule_options
@playing_options
@store_option
@click.option("--tutor", is_flag=True, help="Speak up before a blunder is committed.")
@click.pass_context
def record(ctx: click.Context, /, path: Path, tutor: bool, **options: Any) -> None:
    """Transcribe a match at the board, or play the engine.

    Each accepted line is saved at once, and an existing FILE is resumed. Type `help` at the prompt.
    """
    players = Players(*map(options.pop, Players._fields))
    file = ctx.with_resource(open_record(path))
    recording = resumed(file, given_tags(options)) if file.data else started(options, players)
    session, screen = session_of(recording, players), sys.stdin.isatty() and sys.stdout.isatty()
    if isinstance(session, EngineSession):
        from blotbook.cli.interactive.playing import EnginePrompt

        prompt: Prompt = EnginePrompt(file, session, tutor=tutor, screen=screen)
    else:
        if players.seed is not None:
            click.echo("note: --seed is not used, as only --engine has the program roll", err=True)
        prompt = Prompt(file, session, tutor=tutor, screen=screen)

    if screen:
        from blotbook.cli.interactive.prompting import converse

        click.echo(f"{recording.game.rules.describe()}. Type `help` or `rules` to learn more.")
        prompt.start()
        converse(prompt)
    else:
        prompt.start()
        read_pipe(prompt)
    prompt.close()
    click.echo(f"Saved {printable(path)}", err=True)
    ctx.exit(FAULTY if prompt.refused and not screen else CLEAN)
