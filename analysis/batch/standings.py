"""What `blotbook standings` does."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from blotbook.analysis.batch.check import pairing_note
from blotbook.analysis.batch.name_lists import File, read_aliases, read_roster
from blotbook.analysis.batch.reading import Batch, Fault, Inputs, Outcome
from blotbook.analysis.decisions import MatchReview
from blotbook.analysis.identity.names import official_names
from blotbook.analysis.identity.notes import Note, Place
from blotbook.analysis.identity.summary import MatchSummary, summarize
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.studies.filter_options import Several
from blotbook.analysis.tournament.dice_audit import SIGNIFICANCE, DiceCount, count_dice
from blotbook.analysis.tournament.dice_audit import audit as tested
from blotbook.analysis.tournament.elo import START, Step, rate
from blotbook.analysis.tournament.event import Played, Tournament
from blotbook.analysis.tournament.rounds import Meeting
from blotbook.analysis.tournament.standings import Standing


class Entry(NamedTuple):
    standing: Standing
    # None if there is no audit.
    dice: DiceCount | None
    # The adjusted p-values for doubles and for faces, if there were enough rolls.
    tests: tuple[float, float] | None
    # The rating and the luck, if the matches were analysed.
    play: tuple[float | None, float] | None
    # The player's matches in each round, if a crosstable is wanted.
    rounds: dict[str, list[Meeting]] | None
    # The player's matches in the order in which they are rated, if Elo ratings are wanted.
    history: list[Step] | None

    @property
    def elo(self) -> float | None:
        if self.history is None:
            return None
        return self.history[-1].elo if self.history else START

    @property
    def verdict(self) -> str:
        if self.tests is None:
            return "too few rolls"
        return "unusual" if min(self.tests) < SIGNIFICANCE else "nothing unusual"


@dataclass(repr=False)
class Table(Outcome):
    title: str = ""
    # By rank.
    entries: list[Entry] = field(default_factory=list)
    # What the director should look at. An error among them could change somebody's wins.
    remarks: list[Note] = field(default_factory=list)
    # Each name that is not on the roster, with its place.
    strangers: list[str] = field(default_factory=list)
    # The rounds in order, each with its usual spelling.
    rounds: dict[str, str] = field(default_factory=dict)
    # For each round, the players who should have a result in it and have none.
    missing: dict[str, list[str]] = field(default_factory=dict)
    matches: list[MatchSummary] = field(default_factory=list)


def _played(path: str, replay: MatchReplay, *, audit: bool) -> Played:
    return Played(summarize(path, replay), count_dice(replay) if audit and replay.games else ())


def _reviewed(
    batch: Batch, level: str, jobs: int | None, audit: bool, store: bool
) -> Iterator[tuple[Played | Fault, MatchReview | None]]:
    from blotbook.analysis.batch.analyze import review_batch
    from blotbook.analysis.store.answers import saving

    with saving(store):
        for found in review_batch(batch, level, jobs):
            if isinstance(found, Fault):
                yield found, None
            else:
                played = _played(found.path, found.review.replay, audit=audit)
                yield played._replace(tallies=tuple(found.review.tallies)), found.review


def standings(
    inputs: Inputs,
    *,
    roster: File | Iterable[str] | None = None,
    alias: Several = (),
    aliases: File | None = None,
    crosstable: bool = False,
    elo: bool = False,
    analyze: bool = False,
    audit: bool = True,
    level: str = "normal",
    strict: bool = False,
    jobs: int | None = None,
    store: bool = True,
    each: Callable[[MatchSummary, MatchReview], object] | None = None,
) -> Table:
    """Ranks the players. `each` hears of every match, under the table's names, with its review."""
    batch = Batch(inputs, table := Table())
    names = read_aliases(alias, aliases, table.notes)
    players = None if roster is None else read_roster(roster, table.notes)
    if analyze or each:
        found = _reviewed(batch, level, jobs, audit, store)
    else:
        read = batch.read_shown("Reading", partial(_played, audit=audit), jobs)
        found = ((one if isinstance(one, Fault) else one.digest, None) for one in read)
    played = []
    for one, review in found:
        if isinstance(one, Fault):
            words = Place(one.path), f" is not counted: {one.diagnostic.message}"
            table.remarks.append(Note(words, is_error=True))
            continue
        played.append(one)
        if each and review:
            each(
                one.summary._replace(names=official_names(one.summary.names, names, players)),
                review,
            )

    event = Tournament(played, names, players)
    tests, rounds = tested(event.dice), event.timeline.rounds
    ties, assumed = event.timeline.ties() if elo else ([], [])
    histories, unrated = rate(ties)
    for row in event.standings.ranked():
        tally = event.tallies[row.name]
        play = (tally.rating, tally.luck) if analyze else None
        dice = event.dice[row.name] if audit else None
        met = {name: rounds.of(row.name, name) for name in rounds.names} if crosstable else None
        history = histories.get(row.name, []) if elo else None
        table.entries.append(Entry(row, dice, tests.get(row.name), play, met, history))
    table.title = max(event.titles, key=event.titles.__getitem__, default="Standings")
    table.rounds = {name: rounds.spelling(name) for name in rounds.names}
    table.missing = rounds.without_result(entry.standing.name for entry in table.entries)
    table.matches, table.strangers = [one.summary for one in played], event.strangers
    table.remarks += (*event.notes, *unrated, *assumed)
    table.notes += pairing_note(event.matches)
    table.has_errors |= event.has_errors or (strict and bool(table.remarks))
    return table
