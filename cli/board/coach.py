"""What the engine tells people at the board: hints, the tutor's warnings and a game's grades."""

from typing import NamedTuple

from blotbook.analysis.decisions import LEAST_LOSS, Decision, GameReview, Tally
from blotbook.analysis.hints.advice import Question
from blotbook.analysis.hints.saved import answer
from blotbook.analysis.reasons.wording import reason, verdict
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.grading import saved_grades
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Roll
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.records import Player

Names = tuple[str, str]


class Advice(NamedTuple):
    text: str
    play: Play | None = None


def advise(table: Situation, roll: Roll | None, level: str, names: Names) -> Advice:
    """Once the dice are rolled it is too late for the cube."""
    hint = answer(Question(table, roll, level))
    cube, words = None if roll else hint.cube, []
    if cube and (hint.doubled or cube.should_double or not hint.plays):
        action = "Double" if cube.should_double else "Do not double"
        words += [f"{cube.answer.capitalize() if hint.doubled else action}."]
        words += [hint._replace(decision=None).reason(names)]
    if not hint.plays:
        return Advice(" ".join(words))
    words.append(f"{'Then play' if words else 'Play'} {hint.plays[0]}.")
    best, *others = hint.plays
    if rival := next((o for o in others if best.equity - o.equity >= LEAST_LOSS), None):
        loss = {"play": best.equity - rival.equity}
        contrast = hint.contrast or Decision(
            hint.asked.event, table.player, rival, hint.plays, loss
        )
        words.append(reason(contrast, names, "It") or "It is only a little better than the next.")
    else:
        words.append("The next best are as good." if others else "There is no other.")
    return Advice(" ".join(words), hint.plays[0].play_in(table))


def tutor_on(blunders: list[Decision], names: Names) -> Advice | None:
    if not blunders:
        return None
    last = blunders[-1]
    words = " ".join(verdict(decision, names) for decision in blunders)
    return Advice(words, last.best.play_in(last.event.before) if last.best.roll else None)


class Verdict(NamedTuple):
    decision: Decision
    # Empty unless the decision has a mark.
    words: str


class Grades:
    """Kept by what was decided and where, so that an undo outdates none."""

    def __init__(self, level: str, names: Names) -> None:
        self.level, self.names = level, names
        self._found: dict[object, list[Verdict]] = {}

    @staticmethod
    def _key(event: Event) -> object:
        return event.before, statement_text(event.statement)

    def missing(self, events: list[Event]) -> list[Event]:
        return [event for event in events if self._key(event) not in self._found]

    def work_out(self, event: Event) -> list[Verdict]:
        decisions = saved_grades(event, self.level)
        return [Verdict(each, verdict(each, self.names) if each.mark else "") for each in decisions]

    def add(self, event: Event, verdicts: list[Verdict]) -> None:
        self._found[self._key(event)] = verdicts

    def of(self, event: Event) -> list[Verdict]:
        return self._found.get(self._key(event), [])

    def tally(self, events: list[Event], player: Player) -> Tally:
        decisions = [each.decision for event in events for each in self.of(event)]
        return Tally.of([GameReview(decisions, 0)], player)
