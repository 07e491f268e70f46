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
from blotbook.analysis.play.typed import Typed, outside_side_lines
from blotbook.cli.interactive.manual import help_text, rules_text
from blotbook.cli.interactive.session import InputError, Session
from blotbook.cli.render.terminal.diagnostics import render_diagnostic
from blotbook.cli.render.terminal.explaining import explanation_text
from blotbook.cli.render.text import printable, wrapped
from blotbook.cli.runtime.files import Failure
from blotbook.notation.actions import Roll
from blotbook.notation.blot.habits import readable, with_player
from blotbook.notation.blot.lines import parse_draft
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import NotationError

if TYPE_CHECKING:
    from blotbook.analysis.review.hints import Hint

_CAN_STAND = "Correct the line, or add `stands` if the table let it stand."
_CANNOT_STAND = "No board could show this, so it cannot stand: correct it, or undo an earlier line."
_SIDE_LINE = "This is the game as it was played: add side lines afterwards, in an editor."
_OPENS_SIDE_LINE = re.compile(r"\s*(\(|\[\s*(\d+[.)]\s*)?(\S+\s+)?\d-?\d[: ])")
_ANSWERS = {"pass": "drops", "take": "takes", "beaver": "beavers"}


def _quit(session: Session, _: str) -> None:
    session.done = True


def _help(session: Session, _: str) -> None:
    rules = session.recording.game.rules
    session.say(help_text(rules, against_engine=session.engine_side is not None))


def _rules(session: Session, _: str) -> None:
    session.say(rules_text(session.recording.game.rules))


def _board(session: Session, _: str) -> None:
    session.say(session.board())


def _explain(session: Session, asked: str) -> None:
    if not asked:
        raise InputError("Say what to explain, as in `explain P14` or `explain blocked`.")
    try:
        session.say(explanation_text(asked))
    except ValueError as error:
        raise InputError(error) from error


def _undo(session: Session, _: str) -> None:
    if session.partial_turn is None:
        session.undo()
        return
    session.partial_turn = session.partial_turn.without_the_last()
    if session.partial_turn:
        _board(session, "")
    else:
        session.show()


def _redo(session: Session, _: str) -> None:
    session.partial_turn = None
    session.redo()


def _edit(session: Session, rest: str) -> str | None:
    if session.engine_side is not None:
        raise InputError("Against the engine a turn cannot be edited, but `undo` takes it back.")
    digits, _, line = rest.partition(" ")
    digits, recording = digits.rstrip("."), session.recording
    number = int(digits) if digits.isdecimal() and len(digits) < 7 else 0
    if not (old := recording.earlier_turn(number)):
        raise InputError("Give the number of a turn of this game, as in `edit 5`.")
    if not line.strip():
        whole = f"edit {number} {statement_text(replace(old, remarks=()))}"
        if not session.screen:
            raise InputError(f"Give the new turn too, as in `{whole}`.")
        return whole
    said, table = Typed.of(line, recording.scribe), recording.table_before(old)
    if table and roll_of(table, said.body):
        if fitting := landed(table, said.body, [], rerolls=bool(table.hand)):
            line = session.one_of(session.in_full(table, fitting, said))
        elif not readable(with_player(line, "W", recording.scribe), 1, recording.scribe):
            # A copy, since the moves are only a guess at what was meant.
            session.refuse_landings(
                table, said, partial(Recording(recording.text).correct, old, number)
            )
    session.require_room(line)
    session.partial_turn = None
    session.warn(recording.correct(old, number, line))
    session.tell([recording.lines[old.span.line - 1]], "Corrected", "correct")
    return None


def _advice(session: Session, rest: str) -> "Hint":
    from blotbook.analysis.review.hints import advise
    from blotbook.cli.runtime.engines import start_engine

    recording, situation = session.recording, session.situation
    is_under_way = recording.winner is None and not recording.game.recovery.lost
    if not (is_under_way and situation.holdings.known):
        raise InputError("A hint needs a game under way, with all its held pairs known.")
    roll = session.roll or (session.partial_turn.roll if session.partial_turn else None)
    if rest and not roll:
        try:
            (roll,) = situation.rolls(parse_draft(rest).roll or Roll(()), session.names)
        except NotationError:
            raise InputError("Say which roll, as in `hint 61`.") from None
        except ValueError as error:
            raise InputError(error) from error
    return advise(start_engine(situation.rules.variant, session.level), situation, roll)


def _hint(session: Session, rest: str) -> None:
    from blotbook.analysis.review.hints import hint_reason
    from blotbook.cli.render.terminal.advice import hint_text

    advice = session.hinted = _advice(session, rest)
    why = printable(hint_reason(advice, session.names))
    steps = session.situation.rules.family.has_transfers
    session.say(wrapped(hint_text(advice, why, steps=steps)) or "Say which roll, as in `hint 61`.")
    if advice.candidates and session.screen:
        session.say("Type `play` to play the best.")


def _play(session: Session, rest: str) -> str | None:
    advice = session.hinted
    if rest or not (advice and advice.candidates and advice.situation == session.situation):
        advice = _advice(session, rest)
    session.partial_turn = None
    if advice.cube and advice.doubled:
        return session.enter(_ANSWERS[advice.cube.answer])
    has_rolled = rest or (advice.candidates and not session.situation.hand)
    if advice.cube and advice.cube.should_double and not has_rolled:
        return session.enter("doubles")
    if advice.candidates:
        line = session.line_of(session.situation, advice.candidates[0].play)
        if session.engine_side is not None:
            session.say(f"You play {line}")
        return session.enter(line)
    if session.engine_side is None:
        raise InputError("Say which roll, as in `play 61`.")
    return session.take("roll")


COMMANDS: dict[str, Callable[[Session, str], str | None]] = {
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


def _show_refusal(session: Session, refusal: RefusedError) -> None:
    diagnostic, replay = refusal.diagnostic, refusal.replay
    path = str(session.file.path)
    session.complain(render_diagnostic(path, diagnostic, replay, board=False, wrap=session.screen))
    scene = replay.scenes.get(diagnostic.span)
    is_new_line = diagnostic.span.line > len(session.recording.lines)
    if session.screen and session.engine_side is None and scene and is_new_line:
        session.say(_CAN_STAND if scene.after else _CANNOT_STAND)


def command_in(typed: str) -> str | None:
    word = typed.strip().partition(" ")[0].lower()
    return name if (name := _OTHER_NAMES.get(word, word)) in COMMANDS else None


def is_aside(session: Session, typed: str) -> bool:
    """Whether a line is in a side line, whose moves must not pass for the game's."""
    return bool(session.side_lines or _OPENS_SIDE_LINE.match(typed)) and command_in(typed) != "quit"


def _pass_over(session: Session, typed: str) -> str | None:
    if not session.side_lines:
        session.complain(_SIDE_LINE)
    rest, session.side_lines = outside_side_lines(typed, session.side_lines)
    session.refused += 1
    if not session.screen:
        session.complain(f"Skipped: {printable(typed[:200])}")
    return rest or None


def handle(session: Session, typed: str) -> str | None:
    if is_aside(session, typed):
        return _pass_over(session, typed)
    # The prompt starts out with the roll, so a menu's letter may follow that.
    picked, session.menu = session.menu.get(typed.rpartition(":")[2].strip().lower()), {}
    try:
        if picked:
            return session.enter(picked)
        if command := command_in(typed):
            return COMMANDS[command](session, typed.strip().partition(" ")[2].strip())
        if session.partial_turn:
            return session.step(session.partial_turn, typed)
        return session.take(typed)
    except RefusedError as refusal:
        _show_refusal(session, refusal)
    except InputError as error:
        session.complain(printable(error))
    except Failure as failure:
        raise Failure(f"{failure.message}. Not saved: {typed[:200]}") from failure
    session.refused += 1
    if not session.screen:
        session.complain(f"Skipped: {printable(typed[:200])}")
        # A side line may have begun in it.
        session.side_lines = outside_side_lines(typed, 0)[1]
    # A single action is sooner typed again than corrected.
    return None if session.partial_turn else picked or typed
