"""Reads a typed answer: a play in any form that `record` takes, or a cube action."""

import re

from blotbook.analysis.drills.questions import Question
from blotbook.analysis.play.landings import landed
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.play.typed import Typed
from blotbook.analysis.rules.position import Play
from blotbook.analysis.transcribe import as_question
from blotbook.notation.blot.writer import write_blot
from blotbook.notation.wording import listed

# What follows a double, as in "double, take", is the other player's affair.
_CUBE = {
    "double": r"(d|(re)?doubles?|yes|y|cash)([ ,/]+(t|p|take|pass|drop|beaver)s?)?",
    "no double": r"nd|n|no|roll|too good|(no|do not|don't) (re)?double([ ,/]+take)?",
    "take": r"t|takes?|accepts?",
    "pass": r"p|pass(es)?|drops?",
    "beaver": r"beavers?",
}


def recording_of(question: Question) -> Recording:
    is_take = question.kind == "take"
    match = as_question(question.table, question.names, question.roll, doubled=is_take)
    return Recording(write_blot([match]))


def cube_actions(question: Question) -> list[str]:
    if question.kind == "take":
        return ["take", "pass", *(["beaver"] if question.table.rules.beavers else [])]
    if question.kind == "double":
        return ["double", "no double"]
    return ["double"] if question.may_double_first else []


def read_answer(question: Question, text: str) -> Play | str:
    """Raises `ValueError`, with what is wrong, for anything but one legal answer."""
    table, actions = question.table, cube_actions(question)
    body = Typed.of(text, recording_of(question).scribe).body
    for action in actions:
        if re.fullmatch(_CUBE[action], body, re.I):
            return action
    if question.kind != "play":
        raise ValueError(f"answer with {listed(actions, 'or')}")
    rolls = table.rolls(question.roll)
    fitting = landed(table, body, rolls, rerolls=False)
    if table.hand and not fitting:
        fitting = landed(table, body, [], rerolls=True)
    if fitting and fitting[1:]:
        plays = (f"{each.play.roll}: {table.play_text(each.play)}" for each in fitting)
        raise ValueError(f"that could be {listed(plays, 'or')}: write which")
    try:
        play = fitting[0].play if fitting else table.parse_play(body, question.roll, question.names)
    except ValueError:
        if fitting is None:
            raise
        raise ValueError("no legal play lands like that") from None
    if question.roll and sorted(play.roll.dice) != sorted(question.roll.dice):
        raise ValueError(f"the roll is {question.roll}, not {play.roll}")
    return play
