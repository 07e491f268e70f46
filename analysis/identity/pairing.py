"""Finds the transcript of each bare result.

A result and a transcript of the same two players are one match, unless their occasions differ.
Where there is a choice, those that agree most pair off first.
"""

from collections.abc import Callable, Hashable, Sequence
from itertools import islice
from typing import NamedTuple

from blotbook.analysis.identity.occasions import Occasion, OccasionIndex
from blotbook.analysis.identity.summary import MatchSummary

_MOST_TRIED = 20


class Entry(NamedTuple):
    # The copies of one transcript have the same number.
    number: int
    record: MatchSummary
    occasion: Occasion


def could_lead_to(transcript: MatchSummary, result: MatchSummary) -> bool:
    """Whether the transcript stops at a score from which the result can still be reached."""
    final = result.points_by_name
    return transcript.winner is None and (
        not result.has_score
        or all(points <= final.get(name, 0) for name, points in transcript.points_by_name.items())
    )


def _by_score(record: MatchSummary) -> list[Hashable]:
    """Points past the match length may be written or left off."""
    scores = {record.score, tuple(record.points)} if record.has_score else ()
    return [frozenset(zip(record.keys, score, strict=True)) for score in scores]


def _by_winner(record: MatchSummary) -> list[Hashable]:
    return [] if record.victor is None else [(record.players, record.keys[record.victor])]


def _by_open_end(record: MatchSummary) -> list[Hashable]:
    return [(record.players, None)] if record.winner is None or not record.is_transcript else []


def _by_players(record: MatchSummary) -> list[Hashable]:
    return [record.players]


# What the two must have in common, and whether both must also state a fact of their occasion.
_PASSES: tuple[tuple[Callable[[MatchSummary], list[Hashable]], bool], ...] = (
    (_by_score, True),
    (_by_winner, True),
    (_by_score, False),
    (_by_open_end, True),
    (_by_winner, False),
    (_by_open_end, False),
    (_by_players, True),
    (_by_players, False),
)


def pair_off(results: Sequence[Entry], transcripts: Sequence[Entry]) -> dict[int, int]:
    """For each result that has one, its transcript."""
    both = {each.record.players for each in results} & {each.record.players for each in transcripts}
    results = [each for each in results if each.record.players in both]
    index, first_copy = OccasionIndex(each.occasion for each in results), dict[int, MatchSummary]()
    for number, record, occasion in transcripts:
        if record.players in both:
            first_copy.setdefault(number, record)
            for keys in dict(_PASSES):
                for key in keys(record):
                    index.add(key, occasion, number)

    # A result that says more has fewer transcripts to choose from, so it chooses first.
    results.sort(key=lambda each: (each.occasion.count(""), not each.record.has_score))
    decided = [each for each in results if each.record.victor is not None]
    undecided = [each for each in results if each.record.victor is None]
    pairs, taken = dict[int, int](), set[int]()
    for choosers in (decided, undecided):
        for keys, surely in _PASSES:
            for number, record, occasion in (each for each in choosers if each.number not in pairs):
                found = (
                    other
                    for key in keys(record)
                    for other in islice(
                        index.find(key, occasion, taken, surely=surely), _MOST_TRIED
                    )
                    if keys is not _by_open_end or could_lead_to(first_copy[other], record)
                )
                if (transcript := next(found, None)) is not None:
                    pairs[number] = transcript
                    taken.add(transcript)
    return pairs
