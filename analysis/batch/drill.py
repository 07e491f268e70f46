"""Gathers the questions of `blotbook drill`: sure mistakes, and bare positions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from blotbook.analysis.batch.find import Found, find
from blotbook.analysis.batch.reading import Batch, Outcome, Read
from blotbook.analysis.decisions import ERROR, Located
from blotbook.analysis.drills.questions import Question, merged
from blotbook.analysis.hints.positions import load_moments
from blotbook.analysis.play.engine_session import ENGINE_NAME
from blotbook.analysis.replay.moments import Moment, questions
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.running.failures import Failure
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.sources import one_file
from blotbook.notation.wording import counted


@dataclass(repr=False)
class Deck(Found):
    # By their keys.
    questions: dict[str, Question] = field(default_factory=dict)


def _question(path: str, moment: Moment) -> Question | None:
    """None if there is nothing to decide there."""
    table, roll = moment.decision, None if moment.situation.hand else moment.roll
    kind = "take" if moment.is_doubled else "play" if roll or table.hand else "double"
    if not table.holdings.known or (kind == "double" and not table.may_double):
        return None
    line = moment.game_replay.game.statements[-1].span.line
    table = table.for_roll(roll)._replace(roll=None)
    return Question(kind, table, roll, moment.replay.names, f"{path}:{line}")


def _positions(path: str, replay: MatchReplay) -> list[Question | None]:
    return [_question(path, moment) for moment in questions([replay])] if not replay.errors else []


def _lists_ids(path: str) -> bool:
    with suppress(UnreadableError, StopIteration):
        return Path(path).is_file() and next(one_file(path).matches(ids=True)).pasted
    return False


def gather(paths: Sequence[str], **options: Any) -> Deck:
    """The options are those of `find`. They choose among the mistakes, and not the positions."""
    if "-" in paths:
        raise Failure("standard input is for the answers: name the files")
    lists = [path for path in paths if _lists_ids(path)]
    records, mistakes = [path for path in paths if path not in lists], list[Located]()
    options["min_loss"] = max(options.get("min_loss") or 0, ERROR)
    deck = Deck(**vars(find(records, **options, each=mistakes.append)))

    # Only a game with no result can end in a question, so most files need no second reading.
    unfinished = {m.path: None for m in deck.matches if any(g.result is None for g in m.games)}
    again = [*unfinished] if all(Path(path).is_file() for path in unfinished) else records
    read = Batch(again, Outcome()).read(_positions, options.get("jobs"))
    positions = [question for each in read if isinstance(each, Read) for question in each.digest]
    for path in lists:
        positions += map(partial(_question, path), load_moments(path).moments)
        deck.files, deck.records = deck.files + 1, deck.records + 1
    if idle := positions.count(None):
        deck.notes.append(
            f"left out {counted(idle, 'position')} with no dice and no cube to decide"
        )
    takes = {each.place for each in positions if each and each.kind == "take"}

    def wanted() -> Iterator[Question]:
        # The double that a position ends in is part of its question, and nobody's mistake.
        sure = (each for each in mistakes if each.decision.is_mistake and each.address not in takes)
        for question in map(Question.of, sure):
            if options.get("player") or question.names[question.player] != ENGINE_NAME:
                yield question
        yield from filter(None, positions)

    deck.questions = merged(wanted())
    return deck
