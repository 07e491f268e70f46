"""What `blotbook study` does."""

from dataclasses import dataclass, field
from typing import Unpack

from blotbook.analysis.batch.analyze import Reviewed, review_batch
from blotbook.analysis.batch.name_lists import File, read_aliases
from blotbook.analysis.batch.reading import Batch, Inputs, Outcome
from blotbook.analysis.identity.names import official_names
from blotbook.analysis.identity.summary import MatchSummary, summarize
from blotbook.analysis.identity.transcripts import Transcripts
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.store.answers import saving
from blotbook.analysis.studies.filter_options import (
    FilterOptions,
    Several,
    read_filter,
    several,
    undated_notes,
)
from blotbook.analysis.studies.study import Study
from blotbook.analysis.studies.subjects import Subjects
from blotbook.notation.records import Player


@dataclass(repr=False)
class Studied(Outcome):
    # One for each player who has a graded decision, by name.
    studies: list[Study] = field(default_factory=list)
    matches: list[MatchSummary] = field(default_factory=list)


def study(
    inputs: Inputs,
    *,
    player: Several = (),
    top: int = 10,
    alias: Several = (),
    aliases: File | None = None,
    level: str = "normal",
    jobs: int | None = None,
    store: bool = True,
    **filters: Unpack[FilterOptions],
) -> Studied:
    """Sums up each player's decisions over many matches."""
    wanted, transcripts = read_filter(filters), Transcripts()
    batch = Batch(inputs, studied := Studied(matches=transcripts.records))
    subjects = Subjects(several(player), read_aliases(alias, aliases, studied.notes))
    found, undated = dict[str, Study](), list[str]()

    def choose(path: str, replay: MatchReplay) -> list[Player]:
        if wanted.lacks_its_date(replay):
            undated.append(path)
        chosen = subjects.choose(replay)
        return chosen if wanted.takes_match(replay) else []

    with saving(store):
        reviews = review_batch(batch, level, jobs, choose, wanted.takes_event)
        for path, number, review in (each for each in reviews if isinstance(each, Reviewed)):
            names = official_names(review.replay.names, subjects.aliases, None)
            match = summarize(path, review.replay)._replace(names=names)
            for copy in transcripts.add(match):
                studied.notes.append(copy.note(studied.matches[copy.original], match.place).text)
            for side, name in zip(Player, names, strict=True):
                subject = found.setdefault(name, Study(name, top, wanted))
                subject.add(review, path, number, side, transcripts.first_seen[-1])
    studied.studies = sorted((each for each in found.values() if each.games), key=lambda s: s.name)
    if studied.records:
        studied.notes += [*subjects.notes(), *undated_notes(undated)]
        studied.failures += subjects.strangers()
        if not (studied.studies or studied.failures):
            studied.failures.append("these records have no decision to grade")
    return studied
