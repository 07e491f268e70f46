"""The words of a question and its answer, for the terminal, the board, the quiz and Anki."""

from pathlib import PurePath

from blotbook.analysis.decisions import LEAST_LOSS
from blotbook.analysis.drills.drill import Drill
from blotbook.analysis.drills.marking import Marked, Result
from blotbook.analysis.drills.questions import Question
from blotbook.analysis.reasons.wording import reason
from blotbook.notation.actions import pair_name
from blotbook.notation.wording import counted

GUESSED = "The record has an error before this, so the position rests on a guess."


def task_text(question: Question) -> str:
    """What the player has to decide, without a word on the answer."""
    table, name = question.table, question.names[question.player]
    if question.kind == "take":
        return f"{question.names[table.player]} doubles. What should {name} do?"
    if question.kind == "double":
        return f"Should {name} {'double' if table.cube.owner is None else 'redouble'}?"
    if question.may_double_first:
        return f"Should {name} double? If not, what should {name} play?"
    if len(table.hand) > 1:
        return f"Which pair should {name} play, and how?"
    return f"How should {name} play {question.roll or pair_name(table.hand[0])}?"


def rules_text(question: Question) -> str:
    return (
        f"{question.table.rules.describe()}{', Crawford game' if question.table.crawford else ''}."
    )


def result_text(result: Result, answer: str, loss: float) -> str:
    if result is Result.DOUBTFUL:
        return f"Doubtful: {answer} seems to lose {loss:.3f}, but the engine is not sure of that."
    if result is Result.WRONG:
        return f"Wrong: {answer} loses {loss:.3f}."
    if loss < LEAST_LOSS:
        return f"Right: {answer} loses nothing."
    return f"Right: {answer} loses only {loss:.3f}."


def outcome_text(marked: Marked) -> str:
    given = marked.given
    return result_text(marked.result, str(given.played), given.loss) if given else "No answer."


def best_text(marked: Marked) -> str:
    why = reason(marked.contrast, marked.question.names, "It") if marked.contrast else ""
    return f"The best is {marked.best}. {why}".strip()


def source_text(question: Question, *, is_public: bool = False) -> str:
    """What may be passed on to others names no folder."""
    past, place = question.past, PurePath(question.place).name if is_public else question.place
    if past is None:
        return f"From {place}."
    lost = f", which lost {past.loss:.3f}" if past.loss >= LEAST_LOSS else ""
    text = f"In the match {question.names[past.player]} chose {past.played}{lost} ({place})."
    if others := len(question.mistakes) - 1:
        text += f" It came up {counted(others, 'more time')}."
    return f"{text} {GUESSED}" if question.mistakes[0].after_guess else text


def progress_text(drill: Drill, number: int) -> str:
    return f"Question {number} of {len(drill.asked)}, {'due' if number <= drill.due else 'new'}."


def ending_text(drill: Drill) -> str:
    """The score, and when to come back."""
    score, sentences = drill.score, []
    if score.total():
        doubtful = f", and {score[Result.DOUBTFUL]} doubtful" if score[Result.DOUBTFUL] else ""
        sentences.append(f"You got {score[Result.RIGHT]} of {score.total()} right{doubtful}.")
    elif not drill.asked:
        sentences.append(
            "Nothing is due." if drill.questions else "There is no sure mistake to drill."
        )
    if following := drill.next_sitting:
        day, count = following
        when = {0: "now", 1: f"tomorrow, {day}"}.get((day - drill.today).days, f"on {day}")
        sentences.append(f"The next sitting is {when}, with {counted(count, 'question')} due.")
    if waiting := drill.waiting:
        sentences.append(
            f"{counted(waiting, 'new question')} {'is' if waiting == 1 else 'are'} left."
        )
    return " ".join(sentences)
