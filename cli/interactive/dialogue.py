"""Answers what is typed at the prompt of `blotbook record`: a command, or a line of the match.

Each function here returns the text to offer for editing, or None if the line is done.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from blotbook.analysis.play.landings import landed, roll_of
from blotbook.analysis.play.recording import Recording, RefusedError
from blotbook.analysis.play.session import Control, InputError, Stage
from blotbook.analysis.play.typed import Typed, outside_side_lines
from blotbook.analysis.running.failures import Failure
from blotbook.cli.interactive.manual import help_text, rules_text
from blotbook.cli.interactive.transcribing import Prompt
from blotbook.cli.render.terminal.diagnostics import render_diagnostic
from blotbook.cli.render.terminal.explaining import explanation_text
from blotbook.cli.render.text import printable, wrapped
from blotbook.notation.actions import Roll
from blotbook.notation.blot.habits import readable, with_player
from blotbook.notation.blot.lines import parse_draft
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import NotationError
from blotbook.notation.records import ANSWERS

if TYPE_CHECKING:
    from blotbook.analysis.hints.advice import Hint

_CAN_STAND = "Correct the line, or add `stands` if the table let it stand."
_CANNOT_STAND = "No board could show this, so it cannot stand: correct it, or undo an earlier line."
_SIDE_LINE = "This is the game as it was played: add side lines afterwards, in an editor."
_OPENS_SIDE_LINE = re.compile(r"\s*(\(|\[\s*(\d+[.)]\s*)?(\S+\s+)?\d-?\d[: ])")


def _quit(prompt: Prompt, _: str) -> None:
    prompt.done = True


def _help(prompt: Prompt, _: str) -> None:
    rules = prompt.recording.game.rules
    prompt.say(help_text(rules, against_engine=prompt.session.engine_side is not None))


def _rules(prompt: Prompt, _: str) -> None:
    prompt.say(rules_text(prompt.recording.game.rules))


def _board(prompt: Prompt, _: str) -> None:
    prompt.say(prompt.board())


def _explain(prompt: Prompt, asked: str) -> None:
    if not asked:
        raise InputError("Say what to explain, as in `explain P14` or `explain blocked`.")
    try:
        prompt.say(explanation_text(asked))
    except ValueError as error:
        raise InputError(error) from error


def _undo(prompt: Prompt, _: str) -> None:
    was_under_way, taken = prompt.session.turn, prompt.session.take(Control.UNDO)
    if not was_under_way:
        prompt.tell(taken.lines, "Took back", "take back")
    elif prompt.session.turn:
        _board(prompt, "")
    else:
        prompt.show()


def _redo(prompt: Prompt, _: str) -> None:
    prompt.tell(prompt.session.take(Control.REDO).lines, "Put back", "put back")


def _edit(prompt: Prompt, rest: str) -> str | None:
    if prompt.session.engine_side is not None:
        raise InputError("Against the engine a turn cannot be edited, but `undo` takes it back.")
    digits, _, line = rest.partition(" ")
    digits, recording = digits.rstrip("."), prompt.recording
    number = int(digits) if digits.isdecimal() and len(digits) < 7 else 0
    if not (old := recording.earlier_turn(number)):
        raise InputError("Give the number of a turn of this game, as in `edit 5`.")
    if not line.strip():
        whole = f"edit {number} {statement_text(replace(old, remarks=()))}"
        if not prompt.screen:
            raise InputError(f"Give the new turn too, as in `{whole}`.")
        return whole
    said, table = Typed.of(line, recording.scribe), recording.table_before(old)
    if table and roll_of(table, said.body):
        if fitting := landed(table, said.body, [], rerolls=bool(table.hand)):
            line = prompt.one_of(prompt.in_full(table, fitting, said))
        elif not readable(with_player(line, "W", recording.scribe), 1, recording.scribe):
            # A copy, since the moves are only a guess at what was meant.
            prompt.refuse_landings(
                table, said, partial(Recording(recording.text).correct, old, number)
            )
    prompt.require_room(line)
    prompt.session.turn = None
    prompt.warn(recording.correct(old, number, line))
    prompt.tell([recording.lines[old.span.line - 1]], "Corrected", "correct")
    return None


def _advice(prompt: Prompt, rest: str) -> "Hint":
    from blotbook.analysis.hints.advice import Question
    from blotbook.analysis.hints.saved import answer

    session, situation = prompt.session, prompt.session.situation
    is_under_way = session.stage is not Stage.OVER and not prompt.recording.game.recovery.lost
    if not (is_under_way and situation.holdings.known):
        raise InputError("A hint needs a game under way, with all its held pairs known.")
    roll = session.roll or (session.turn.roll if session.turn else None)
    if rest and not roll:
        try:
            (roll,) = situation.rolls(parse_draft(rest).roll or Roll(()), session.names)
        except NotationError:
            raise InputError("Say which roll, as in `hint 61`.") from None
        except ValueError as error:
            raise InputError(error) from error
    session.note_hint()
    return answer(Question(situation, roll, session.level))


def _hint(prompt: Prompt, rest: str) -> None:
    from blotbook.cli.render.terminal.advice import hint_text

    advice = prompt.hinted = _advice(prompt, rest)
    steps = advice.situation.rules.family.has_transfers
    text = hint_text(advice, prompt.session.names, steps=steps)
    prompt.say(wrapped(text) or "Say which roll, as in `hint 61`.")
    if advice.plays and prompt.screen:
        prompt.say("Type `play` to play the best.")


def _play(prompt: Prompt, rest: str) -> str | None:
    advice, session, table = prompt.hinted, prompt.session, prompt.session.situation
    if rest or not (advice and advice.plays and advice.situation == table):
        advice = _advice(prompt, rest)
    session.turn = None
    if advice.cube and advice.doubled:
        return prompt.enter(ANSWERS[advice.cube.answer])
    has_rolled = rest or (advice.plays and not table.hand)
    if advice.cube and advice.cube.should_double and not has_rolled:
        return prompt.enter("doubles")
    if advice.plays:
        line = prompt.line_of(table, advice.plays[0].play_in(table))
        if session.engine_side is not None:
            prompt.say(f"You play {line}")
        return prompt.enter(line)
    if session.engine_side is None:
        raise InputError("Say which roll, as in `play 61`.")
    return prompt.take("roll")


COMMANDS: dict[str, Callable[[Prompt, str], str | None]] = {
    "undo": _undo,
    "redo": _redo,
    "edit": _edit,
    "hint": _hint,
    "play": _play,
    "board": _board,
    "rules": _rules,
    "explain": _explain,
    "help": _help,
    "quit": _quit,
}
_OTHER_NAMES = {"exit": "quit", "?": "help"}


def _show_refusal(prompt: Prompt, refusal: RefusedError) -> None:
    diagnostic, replay = refusal.diagnostic, refusal.replay
    path = str(prompt.file.path)
    prompt.complain(render_diagnostic(path, diagnostic, replay, board=False, wrap=prompt.screen))
    scene = replay.scenes.get(diagnostic.span)
    is_new_line = diagnostic.span.line > len(prompt.recording.lines)
    if prompt.screen and prompt.session.engine_side is None and scene and is_new_line:
        prompt.say(_CAN_STAND if scene.after else _CANNOT_STAND)


def command_in(typed: str) -> str | None:
    word = typed.strip().partition(" ")[0].lower()
    return name if (name := _OTHER_NAMES.get(word, word)) in COMMANDS else None


def is_aside(prompt: Prompt, typed: str) -> bool:
    """Whether a line is in a side line, whose moves must not pass for the game's."""
    return bool(prompt.side_lines or _OPENS_SIDE_LINE.match(typed)) and command_in(typed) != "quit"


def _pass_over(prompt: Prompt, typed: str) -> str | None:
    if not prompt.side_lines:
        prompt.complain(_SIDE_LINE)
    rest, prompt.side_lines = outside_side_lines(typed, prompt.side_lines)
    prompt.refused += 1
    if not prompt.screen:
        prompt.complain(f"Skipped: {printable(typed[:200])}")
    return rest or None


def handle(prompt: Prompt, typed: str) -> str | None:
    if is_aside(prompt, typed):
        return _pass_over(prompt, typed)
    # The prompt starts out with the roll, so a menu's letter may follow that.
    picked, prompt.menu = prompt.menu.get(typed.rpartition(":")[2].strip().lower()), {}
    try:
        if picked:
            return prompt.enter(picked)
        if command := command_in(typed):
            return COMMANDS[command](prompt, typed.strip().partition(" ")[2].strip())
        if prompt.session.turn:
            return prompt.step(prompt.session.turn, typed)
        return prompt.take(typed)
    except RefusedError as refusal:
        _show_refusal(prompt, refusal)
    except InputError as error:
        prompt.complain(printable(error))
    except Failure as failure:
        raise Failure(f"{failure}. Not saved: {typed[:200]}") from failure
    prompt.refused += 1
    if not prompt.screen:
        prompt.complain(f"Skipped: {printable(typed[:200])}")
        # A side line may have begun in it.
        prompt.side_lines = outside_side_lines(typed, 0)[1]
    # A single action is sooner typed again than corrected.
    return None if prompt.session.turn else picked or typed
