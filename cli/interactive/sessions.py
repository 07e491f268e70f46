"""Starts or resumes a match, as the session that its tags describe."""

import secrets
from collections import deque
from typing import Any

import click

from blotbook.analysis.play.dealer import Dealer
from blotbook.analysis.play.dealt_session import DealtSession
from blotbook.analysis.play.engine_session import ENGINE_NAME, EngineSession
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.play.session import Session
from blotbook.analysis.referee import replay
from blotbook.analysis.running.failures import Failure
from blotbook.cli.interactive.open_record import OpenRecord
from blotbook.cli.options.common import LEVELS
from blotbook.cli.options.playing import OPPONENTS, Players
from blotbook.cli.options.tags import new_match
from blotbook.cli.render.terminal.diagnostics import headline
from blotbook.notation.blot.writer import write_blot
from blotbook.notation.diagnostics import Code, UnreadableError
from blotbook.notation.encoding import decode
from blotbook.notation.formats.registry import parse_bytes
from blotbook.notation.records import NOWHERE, Game, Heading, Player, Tag

# The value of the `Mode` tag where two people play at one screen.
_TWO_PLAYERS = "two-players"


def resumed(file: OpenRecord, wanted: list[Tag]) -> Recording:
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


def started(options: dict[str, Any], players: Players, mode: str = "") -> Recording:
    """Two people's `mode` is "two-players" if the program rolls, and "own-dice" if they do."""
    engine, level, seed = players
    extra = {"Mode": _TWO_PLAYERS} if mode else {}
    if engine:
        side = "white" if engine == "W" else "black"
        options = {**options, side: options[side] or ENGINE_NAME}
        extra = {"Engine": engine, "Level": level or "normal"}
    if engine or mode == _TWO_PLAYERS:
        extra["Seed"] = str(secrets.randbelow(10**9) if seed is None else seed)
    match = new_match(options, **extra)
    match.games.append(Game(Heading(NOWHERE, 1, (0, 0))))
    return Recording(write_blot([match]))


def session_of(recording: Recording, players: Players, *, at_board: bool = False) -> Session:
    """What is not asked for comes from the tags. Only the board rolls for two people."""
    tag = recording.match.tag
    engine, seed = players.engine or tag("Engine").upper(), tag("Seed")
    seed = seed if players.seed is None else str(players.seed)
    level = players.level or (tag("Level") if tag("Level") in OPPONENTS else "normal")
    depth, is_played = level if level in LEVELS else "normal", tag("Mode") == _TWO_PLAYERS
    if engine not in ("W", "B") and not (at_board and is_played and tag("Seed")):
        return Session(recording, depth, is_played=is_played)
    if not (recording.is_dealing or recording.game.situation.holdings.known):
        raise Failure("the engine must see every held pair, and this record has missed one")
    if engine not in ("W", "B"):
        return DealtSession(recording, depth, Dealer(recording, seed))
    return EngineSession(recording, level, Player("WB".index(engine)), seed or secrets.token_hex(8))
