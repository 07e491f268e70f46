"""Whether two batches have a match in common."""

from collections import defaultdict
from collections.abc import Sequence

from blotbook.analysis.identity.matches import MOST_COMPARED
from blotbook.analysis.identity.occasions import occasions_of
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.identity.transcripts import Transcripts

Batch = Sequence[MatchSummary]


def _share_a_transcript(earlier: Batch, later: Batch) -> bool:
    transcripts = Transcripts()
    for record in earlier:
        transcripts.add(record)
    return any(copy.original < len(earlier) for each in later for copy in transcripts.add(each))


def _share_a_position(earlier: Batch, later: Batch) -> bool:
    starts = {(each.players, each.games[0].start) for each in earlier if each.is_position}
    return any((each.players, each.games[0].start) in starts for each in later if each.games)


def _may_have_become(earlier: MatchSummary, later: MatchSummary) -> bool:
    """A result may be filled in, or get its transcript."""
    if earlier.is_position or (earlier.is_transcript and later.is_transcript):
        return False
    if earlier.has_score and later.has_score and earlier.winners_key:
        return earlier.points_by_name == later.points_by_name
    return earlier.winners_key in (None, later.winners_key)


def _share_results(earlier: Batch, later: Batch) -> bool:
    """The same two people often have the same result another week, so one alike is no proof."""
    occasions, by_players = occasions_of([*earlier, *later]), defaultdict(list)
    for record, occasion in zip(later, occasions[len(earlier) :], strict=True):
        by_players[record.players].append((record, occasion))
    alike = 0
    for record, ours in zip(earlier, occasions, strict=False):
        found = [
            theirs
            for other, theirs in by_players[record.players][:MOST_COMPARED]
            if ours.agrees_with(theirs) and _may_have_become(record, other)
        ]
        if any((ours.day and each.day) or (ours.match_id and each.match_id) for each in found):
            return True
        alike += bool(found)
    return alike > 0 and 2 * alike >= min(len(earlier), len(later))


def share_a_match(earlier: Batch, later: Batch) -> bool:
    tests = _share_a_transcript, _share_a_position, _share_results
    return any(test(earlier, later) for test in tests)
