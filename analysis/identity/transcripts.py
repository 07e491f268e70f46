"""Recognises two transcripts of one match, despite typos and missing parts.

They have the same rules and starting position, and nearly all the same rolls and plays. A few
turns are no proof, and need the same players and occasion too.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from blotbook.analysis.identity.names import look_alike
from blotbook.analysis.identity.notes import Note, Place
from blotbook.analysis.identity.occasions import Occasion, occasions_of
from blotbook.analysis.identity.summary import GameSummary, MatchSummary
from blotbook.notation.wording import listed_briefly

# Of this many rolls, one may differ. A mistyped move also spoils some later plays.
_ROLLS_A_TYPO, _PLAYS_A_TYPO = 10, 5
# With fewer rolls in common than this, the players and the occasion must agree too.
_DISTINCTIVE_ROLLS = 20
# Games are looked up by runs of this many rolls, or by shorter runs together with a player.
_RUN, _SHORT_RUN = 8, 5
# These bound the work for a log in which everything looks alike.
_CANDIDATES, _COMPARED_ROLLS = 8, 2000


class Copy(NamedTuple):
    """How a transcript repeats an earlier one."""

    original: int
    # For each game that both have, its index in the original.
    games: dict[int, int]
    # Such as "game 2, turn 13 (64 here, 65 there)".
    differences: list[str]

    def note(self, original: MatchSummary, place: str = "") -> Note:
        words = ["this match is counted once, as it is already recorded at ", Place(original.place)]
        if self.differences:
            words.append(f", and the two differ in {listed_briefly(self.differences)}")
        return Note(tuple(words), place=place)


class FirstSeen(NamedTuple):
    """The number of a match's first record, and each game's first record with its index there."""

    match: int
    games: list[tuple[int, int]]


def _keys(game: GameSummary, players: frozenset[str], slips: tuple[int, ...] = (0,)) -> list[int]:
    """One typo spoils only one key. `slips` allows for turns that one record lacks."""
    rolls = game.rolls
    starts = [0, *(start + slip for start in (_RUN, 2 * _RUN) for slip in slips)]
    keys = [hash(rolls[at : at + _RUN]) for at in starts if at + _RUN <= len(rolls)]
    if 0 < len(rolls) < 2 * _RUN:
        runs = (rolls[at : at + _SHORT_RUN] for at in range(0, len(rolls), _SHORT_RUN))
        keys += (hash((player, run)) for run in runs for player in players)
    return keys


def _sought_keys(game: GameSummary, players: frozenset[str]) -> list[int]:
    return _keys(game, players, (0, -1, 1, -2, 2))


def _differing_rolls(ours: bytes, theirs: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Where they differ, with what each has there. It is no difference that one stops sooner."""
    if ours.startswith(theirs) or theirs.startswith(ours):
        return
    ours, theirs = ours[:_COMPARED_ROLLS], theirs[:_COMPARED_ROLLS]
    common = min(len(ours), len(theirs))
    # Comparing turn by turn is right unless one of them lacks a turn.
    typos = [at for at in range(common) if ours[at] != theirs[at]]
    if len(typos) <= 2:
        yield from ((at, ours[at : at + 1], theirs[at : at + 1]) for at in typos)
        return
    reach = common + common // _ROLLS_A_TYPO
    matcher = SequenceMatcher(None, ours[:reach], theirs[:reach], autojunk=False)
    *middle, last = matcher.get_opcodes()
    for kind, start, end, their_start, their_end in middle:
        if kind != "equal":
            yield start, ours[start:end], theirs[their_start:their_end]
    kind, start, end, their_start, their_end = last
    if kind == "replace":
        size = min(end - start, their_end - their_start)
        yield start, ours[start : start + size], theirs[their_start : their_start + size]


def _paired_games(ours: MatchSummary, theirs: MatchSummary) -> dict[int, int]:
    """Games are paired by their keys, and the others by their place beside those."""
    players = ours.players
    index: dict[int, list[int]] = {}
    for at, game in enumerate(theirs.games):
        for key in _keys(game, players):
            index.setdefault(key, []).append(at)
    found, last = {}, -1
    for at, game in enumerate(ours.games):
        keyed = (other for key in _sought_keys(game, players) for other in index.get(key, ()))
        if (other := next((each for each in keyed if each > last), None)) is not None:
            found[at] = last = other
    pairs, claimed = {}, {*found.values()}
    shift = next((other - at for at, other in found.items()), 0)
    for at in range(len(ours.games)):
        shift = found[at] - at if at in found else shift
        if at in found or (0 <= at + shift < len(theirs.games) and at + shift not in claimed):
            pairs[at] = at + shift
    return pairs


def _rolls_text(rolls: bytes) -> str:
    return " ".join(f"{roll:02}" for roll in rolls[:4]) or "nothing"


def _plays_beside(
    ours: GameSummary, theirs: GameSummary, slips: list[tuple[int, bytes, bytes]]
) -> Iterator[tuple[int, bool]]:
    """Each turn that both have with the same roll and a legal play, and whether that differs."""
    start = shift = 0
    for end, here, there in [*slips, (len(ours.plays), b"", b"")]:
        both = zip(ours.plays[start:end], theirs.plays[start + shift :], strict=False)
        yield from ((at, a != b) for at, (a, b) in enumerate(both, start) if a and b)
        start, shift = end + len(here), shift + len(there) - len(here)


def _are_same_players(ours: MatchSummary, theirs: MatchSummary) -> bool:
    """One of the two may be misspelt."""
    others = ours.players ^ theirs.players
    return not others or (len(others) == 2 and look_alike(*others))


def _as_copy(ours: MatchSummary, theirs: MatchSummary, original: int) -> Copy | None:
    if ours.variant != theirs.variant:
        return None
    pairs, differences = {}, []
    rolls = typos = plays = other_plays = 0
    for at, other_at in _paired_games(ours, theirs).items():
        game, other, number = ours.games[at], theirs.games[other_at], at + 1
        if game.start and other.start and game.start != other.start:
            continue
        pairs[at] = other_at
        rolls += min(len(game.rolls), len(other.rolls))
        slips = [*_differing_rolls(game.rolls, other.rolls)]
        for turn, here, there in slips:
            typos += max(len(here), len(there))
            what = f"{_rolls_text(here)} here, {_rolls_text(there)} there"
            differences.append(f"game {number}, turn {turn + 1} ({what})")
        # A record may stop short, but a game that is over has no more rolls to come.
        shorter, longer = sorted((game, other), key=lambda each: len(each.rolls))
        if shorter.result and not slips and (extra := len(longer.rolls) - len(shorter.rolls)):
            typos += min(extra, _ROLLS_A_TYPO // 2)
            differences.append(f"game {number}, turn {len(shorter.rolls) + 1} (one ends before it)")
        compared = [*_plays_beside(game, other, slips)]
        differing = [turn for turn, differs in compared if differs]
        plays, other_plays = plays + len(compared), other_plays + len(differing)
        differences += (f"game {number}, turn {turn + 1} (the play)" for turn in differing)
    if not rolls or typos > max(rolls // _ROLLS_A_TYPO, rolls > _SHORT_RUN):
        return None
    if other_plays > plays // _PLAYS_A_TYPO:
        return None
    same_table = _are_same_players(ours, theirs) and Occasion.agrees_with(
        *occasions_of([ours, theirs])
    )
    if rolls < _DISTINCTIVE_ROLLS:
        is_copy = same_table and ours.description == theirs.description
    else:
        # A scribe may forget the length, but one set of dice may also be played at two lengths.
        is_forgotten = same_table and not (differences or (ours.length and theirs.length))
        is_copy = ours.length == theirs.length or is_forgotten
    return Copy(original, pairs, differences) if is_copy else None


class Transcripts:
    """Takes records in order, and numbers them from 0."""

    def __init__(self) -> None:
        self.records: list[MatchSummary] = []
        self.first_seen: list[FirstSeen] = []
        self._by_key: dict[int, tuple[int, ...]] = {}

    def copies_of(self, match: MatchSummary) -> list[Copy]:
        """The records so far of the same match. Two parts of it may both be among them."""
        players = match.players
        sought = (key for game in match.games for key in _sought_keys(game, players))
        candidates = sorted({other for key in sought for other in self._by_key.get(key, ())})
        found = (_as_copy(match, self.records[other], other) for other in candidates)
        return [copy for copy in found if copy]

    def add(self, match: MatchSummary) -> list[Copy]:
        """Gives its copies among the earlier records."""
        number, players, copies = len(self.records), match.players, self.copies_of(match)
        self.records.append(match)
        self.first_seen.append(self._first_seen(copies))
        if not any(self.records[copy.original].turns >= match.turns for copy in copies):
            for key in {key for game in match.games for key in _keys(game, players)}:
                self._by_key[key] = (*self._by_key.get(key, ())[1 - _CANDIDATES :], number)
        return copies

    def _first_seen(self, copies: list[Copy]) -> FirstSeen:
        match = number = len(self.records) - 1
        games = [(number, at) for at in range(len(self.records[number].games))]
        for copy in copies:
            original = self.first_seen[copy.original]
            match = min(match, original.match)
            for at, theirs in copy.games.items():
                games[at] = min(games[at], original.games[theirs])
        return FirstSeen(match, games)
