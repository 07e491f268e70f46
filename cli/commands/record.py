"""`blotbook record`"""

import secrets
import sys
from collections import deque
from pathlib import Path
from typing import Any

import click

from blotbook.analysis.play.recording import Recording
from blotbook.analysis.play.session import Session
from blotbook.analysis.referee import replay
from blotbook.analysis.running.failures import CLEAN, FAULTY, Failure
from blotbook.cli.interactive.open_record import OpenRecord, open_record
from blotbook.cli.interactive.piping import read_pipe
from blotbook.cli.interactive.transcribing import Prompt
from blotbook.cli.options.common import LEVELS, store_option
from blotbook.cli.options.tags import given_tags, new_match, rule_options
from blotbook.cli.render.terminal.diagnostics import headline
from blotbook.cli.render.text import printable
from blotbook.notation.blot.writer import write_blot
from blotbook.notation.diagnostics import Code, UnreadableError
from blotbook.notation.encoding import decode
from blotbook.notation.formats.registry import parse_bytes
from blotbook.notation.records import NOWHERE, Game, Heading, Player, Tag


def _resumed(file: OpenRecord, wanted: list[Tag]) -> Recording:
    path = file.path
    try:
        [match] = deque(parse_bytes(file.data), maxlen=1)
    except UnreadableError as error:
        raise Failure(f"{path}: {error}") from error
    if not match.is_native:
        raise Failure(f"{path} is not a .blot file: use `blotbook convert` first")
    replayed = replay(match, repair=False)
    if errors := [error for error in replayed.errors if error.code is not Code.NO_GAMES]:
        click.echo(headline(str(path), errors[0]), err=True)
        raise Failure(f"{path} has errors: mend them first, with the help of `blotbook check`")
    stated = {"variant": replayed.rules.variant.name, "length": str(replayed.rules.length)}
    for tag in wanted:
        has = stated.get(tag.name.lower()) or match.tag(tag.name)
        if has.lower() != tag.value.lower():
            now = f'has {tag.name} "{has}"' if has else f"has no {tag.name} tag"
            raise Failure(f"{path} {now}, and is resumed with its own tags: leave that option out")
    return Recording(decode(file.data)[0])


def _started(
    options: dict[str, Any], engine: str | None, level: str | None, seed: int | None
) -> Recording:
    extra = {}
    if engine:
        side = "white" if engine == "W" else "black"
        options[side] = options[side] or "Engine"
        seed = secrets.randbelow(10**9) if seed is None else seed
        extra = {"Engine": engine, "Level": level or "normal", "Seed": str(seed)}
    match = new_match(options, **extra)
    match.games.append(Game(Heading(NOWHERE, 1, (0, 0))))
    return Recording(write_blot([match]))


@click.command()
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@rule_options
@click.option(
    "--engine",
    type=click.Choice(("W", "B"), case_sensitive=False),
    metavar="[W|B]",
    help="Let the engine play White or Black. The program then rolls the dice.",
)
@click.option(
    "--level", type=click.Choice(LEVELS), help="How far the engine searches.  [default: normal]"
)
@store_option
@click.option("--seed", type=int, help="The same seed gives the same dice.")
@click.option("--tutor", is_flag=True, help="Speak up before a blunder is committed.")
@click.pass_context
def record(
    ctx: click.Context,
    /,
    path: Path,
    engine: str | None,
    level: str | None,
    seed: int | None,
    tutor: bool,
    **options: Any,
) -> None:
    """Transcribe a match at the board, or play the engine.

    Each accepted line is saved at once, and an existing FILE is resumed. Type `help` at the prompt.
    """
    engine = engine and engine.upper()
    file = ctx.with_resource(open_record(path))
    if file.data:
        recording = _resumed(file, given_tags(options))
    else:
        recording = _started(options, engine, level, seed)
    match, screen = recording.match, sys.stdin.isatty() and sys.stdout.isatty()
    engine = engine or match.tag("Engine").upper()
    level = level or (match.tag("Level") if match.tag("Level") in LEVELS else "normal")
    if engine in ("W", "B"):
        from blotbook.analysis.play.engine_session import EngineSession
        from blotbook.cli.interactive.playing import EnginePrompt

        if not (recording.is_dealing or recording.game.situation.holdings.known):
            raise Failure("the engine must see every held pair, and this record has missed one")
        dice = match.tag("Seed") if seed is None else str(seed)
        side = Player("WB".index(engine))
        sparring = EngineSession(recording, level, side, dice or secrets.token_hex(8))
        prompt: Prompt = EnginePrompt(file, sparring, tutor=tutor, screen=screen)
    else:
        if seed is not None:
            click.echo("note: --seed is not used, as only --engine has the program roll", err=True)
        prompt = Prompt(file, Session(recording, level), tutor=tutor, screen=screen)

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
