"""Which actions of a game can be graded."""

from collections.abc import Collection

from blotbook.analysis.decisions import Decision, GameReview
from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.replay.results import Event, GameReplay
from blotbook.notation.records import Player, ToPlay, Turn


def with_pairs_revealed(events: list[Event]) -> list[Event]:
    """The events with each missed re-roll filled in from the turn that later played it."""
    events = list(events)
    if not (events and events[0].before.hand):
        return events
    for index, event in enumerate(events):
        turn, player = event.statement, event.before.player
        if not isinstance(turn, Turn) or turn.roll.pair in event.before.hand:
            continue
        for earlier in range(index, -1, -1):
            before = events[earlier].before
            hand = list(before.holdings.hands[player])
            if None not in hand:
                break
            hand[hand.index(None)] = turn.roll.pair
            holdings = before.holdings.with_hand(player, tuple(hand))
            events[earlier] = events[earlier]._replace(before=before._replace(holdings=holdings))
    return events


def gradable(events: list[Event], players: Collection[Player]) -> list[Event]:
    """Of one game's events."""
    return [
        event
        for event in with_pairs_revealed(events)
        if event.statement.player in players and event.sound and event.before.holdings.known
        if not isinstance(event.statement, ToPlay)
    ]


def game_review(
    game: GameReplay, players: Collection[Player], decisions: list[Decision]
) -> GameReview:
    """From the grades of these players' decisions."""
    if not players:
        return GameReview([], 0)
    turns = (event.statement for event in game.events if isinstance(event.statement, Turn))
    theirs = sum(turn.player not in players for turn in turns)
    ungraded = game.turns - theirs - sum(each.kind == "play" for each in decisions)
    if decisions and decisions[-1].kind == "resignation":
        return GameReview(decisions[:-1], ungraded, decisions[-1])
    return GameReview(decisions, ungraded)


def with_known_pairs(moment: Moment) -> Moment:
    """The moment with any missed re-roll that the record later reveals."""
    events = moment.game_replay.events
    for event, revealed in zip(events, with_pairs_revealed(events), strict=True):
        if event is moment.event:
            return moment._replace(situation=revealed.before)
    return moment
