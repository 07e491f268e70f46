"""One sitting: which questions are asked, the score, and when the next is due.

FSRS schedules them. Its state is worked out from the log each time, so the log holds only facts.
"""

from collections import Counter
from collections.abc import Callable
from datetime import UTC, date, datetime

from fsrs import Card, Rating, Scheduler

from blotbook.analysis.drills.log import Log, Review
from blotbook.analysis.drills.marking import Marked, Result
from blotbook.analysis.drills.questions import Question

NEW, MOST = 10, 30
_RATINGS = {Result.RIGHT: Rating.Good, Result.DOUBTFUL: Rating.Hard, Result.WRONG: Rating.Again}
# With no steps of minutes, a question that was missed comes back on the next day.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


class Drill:
    """`questions` are by their keys. A question is due from the start of its day, in local time."""

    def __init__(
        self,
        questions: dict[str, Question],
        log: Log,
        level: str,
        clock: Callable[[], datetime],
        new: int = NEW,
        most: int = MOST,
    ) -> None:
        self.questions, self.log, self.level, self.clock = questions, log, level, clock
        self.score = Counter[Result]()
        self._cards: dict[str, Card] = {}
        for review in sorted(log.reviews):
            self._learn(review)
        due = sorted((card.due, key) for key, card in self._cards.items() if self._is_due(key))
        unseen = sorted(self._unseen, key=lambda key: -questions[key].cost)
        self.due = min(len(due), most)
        self.asked = [questions[key] for key in [*(key for _, key in due), *unseen[:new]][:most]]

    def _learn(self, review: Review) -> None:
        if review.position in self.questions:
            card = self._cards.get(review.position) or Card(card_id=0)
            time, rating = review.time.astimezone(UTC), _RATINGS[review.result]
            self._cards[review.position] = _SCHEDULER.review_card(card, rating, time)[0]

    @property
    def today(self) -> date:
        return self.clock().date()

    def _day(self, key: str) -> date:
        return self._cards[key].due.astimezone(self.clock().tzinfo).date()

    def _is_due(self, key: str) -> bool:
        return self._day(key) <= self.today

    @property
    def _unseen(self) -> list[str]:
        return [key for key in self.questions if key not in self._cards]

    @property
    def waiting(self) -> int:
        """How many questions have never been answered."""
        return len(self._unseen)

    @property
    def next_sitting(self) -> tuple[date, int] | None:
        """Its day, and how many questions are due by then."""
        days = Counter(max(self._day(key), self.today) for key in self._cards)
        return min(days.items(), default=None)

    def keep(self, marked: Marked) -> None:
        """An answer counts only once it is on disk."""
        given, review = marked.given, Review(self.clock(), marked.question.key, marked.result)
        answer, loss = (str(given.played), round(given.loss, 4)) if given else (None, None)
        self.log.add(review, answer=answer, loss=loss, level=self.level)
        self._learn(review)
        self.score[marked.result] += 1
