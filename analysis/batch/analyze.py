"""What `blotbook analyze` does."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from blotbook.analysis.annotating import jacoby_notes
from blotbook.analysis.batch.reading import Batch, Fault, Inputs, Outcome
from blotbook.analysis.decisions import Located, MatchReview
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.review.grading import Job, ToGrade, grade_each
from blotbook.analysis.running.host import host
from blotbook.analysis.store.answers import saving
from blotbook.notation.records import BOTH, Player
from blotbook.notation.wording import listed_briefly


class Reviewed(NamedTuple):
    path: str
    # The match's place in its file, from 1.
    number: int
    review: MatchReview

    @property
    def decisions(self) -> Iterator[Located]:
        return self.review.located(self.path, self.number)


@dataclass(repr=False)
class Analysis(Outcome):
    matches: list[Reviewed] = field(default_factory=list)

    @property
    def decisions(self) -> list[Located]:
        return [found for match in self.matches for found in match.decisions]


def assumptions(found: Iterable[tuple[str, str]]) -> list[str]:
    """One note for each assumption, from the files that it is made for."""
    paths: dict[str, dict[str, None]] = {}
    for path, note in found:
        paths.setdefault(note, {})[path] = None
    return [f"{listed_briefly([*where])}: {note}" for note, where in paths.items()]


def review_batch(
    batch: Batch,
    level: str,
    jobs: int | None,
    choose: Callable[[str, MatchReplay], Collection[Player]] = lambda path, replay: BOTH,
    wanted: Callable[[Event], bool] | None = None,
) -> Iterator[Reviewed | Fault]:
    """`choose` says whose decisions are graded in a match. One with nobody's is passed over.

    `wanted` narrows them further. A fault is that of a file that cannot be read.
    """

    def items() -> Iterator[Job[tuple[str, int, ToGrade] | Fault]]:
        for found in batch.read(lambda _, replay: replay, jobs=1):
            if isinstance(found, Fault):
                yield Job(found)
                continue
            path, number, replay, size = found
            if players := choose(path, replay):
                match = ToGrade.of(replay, [players] * len(replay.games), wanted)
                yield match.job((path, number, match), size)
            else:
                advance(size)

    outcome, assumed = batch.outcome, list[tuple[str, str]]()
    with host().progress("Analysing", batch.size) as advance:
        for label, grades in grade_each(items(), level, jobs, advance):
            if isinstance(label, Fault):
                outcome.faults.append(label)
                yield label
                continue
            path, number, match = label
            outcome.faults += (Fault(path, error) for error in match.replay.errors)
            assumed += ((path, note) for note in jacoby_notes(match.replay))
            yield Reviewed(path, number, match.review(grades, level))
    outcome.has_errors |= bool(outcome.faults)
    outcome.assumed = assumptions(assumed)


def analyze(
    inputs: Inputs,
    *,
    level: str = "normal",
    strict: bool = False,
    jobs: int | None = None,
    store: bool = True,
    each: Callable[[Reviewed | Fault], object] | None = None,
) -> Analysis:
    """Grades every decision. With `each`, the matches go to it as they come, and are not kept."""
    batch = Batch(inputs, analysis := Analysis())
    with saving(store):
        for found in review_batch(batch, level, jobs):
            if isinstance(found, Reviewed) and strict and found.review.replay.diagnostics:
                analysis.has_errors = True
            if each:
                each(found)
            elif isinstance(found, Reviewed):
                analysis.matches.append(found)
    return analysis
