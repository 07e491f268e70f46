"""Chooses what the board shows just now, and which marks lie on it."""

from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.board.lesson import Lesson
from blotbook.cli.board.pictures import Artist
from blotbook.cli.board.sitting import Sitting
from blotbook.cli.board.targets import draw_targets
from blotbook.cli.render.svg.board import draw_position
from blotbook.cli.render.svg.plays import draw_play, draw_statement
from blotbook.notation.records import Score, Turn


def artist_of(sitting: Sitting) -> Artist:
    return Artist(sitting.session.names, sitting.bottom, sitting.numbered_for)


def film(sitting: Sitting, after: int) -> list[tuple[str, str]]:
    """With 0 it has all that is kept, for a replay."""
    events = (event for number, event in sitting.film if number > after or not after)
    return [frame for event in events for frame in artist_of(sitting).frames(event)]


def earlier_board(sitting: Sitting, event: Event) -> str:
    """It has the mover's numbers, as the notation beside it has."""
    artist, table = artist_of(sitting)._replace(numbered_for=None), event.before
    picture = draw_statement(table, artist.names, event.statement)
    for decision, words in sitting.grades.of(event):
        if words and decision.best.roll:
            picture.over.append(artist.advised(table, decision.best.play_in(table)))
    return artist.svg(picture, table)


def _at_the_end(table: Situation, score: Score) -> Situation:
    """The last pair to be played was not rolled again."""
    white, black = (tuple(filter(None, hand)) for hand in table.holdings.hands)
    return table._replace(score=score, holdings=table.holdings._replace(hands=(white, black)))


def live_board(sitting: Sitting) -> str:
    artist, entry, turn = artist_of(sitting), sitting.entry, sitting.entry.turn
    table, best = entry.table, sitting.advice and sitting.advice.play
    if sitting.is_resting and sitting.recording.finished and not entry.corrects:
        table = _at_the_end(
            sitting.recording.finished.situation, sitting.recording.referee.scores[0]
        )
    if turn and sitting.shows_whole_turn:
        # Two turns of power-transfer would not fit in one picture.
        picture = draw_play(table, artist.names, turn.roll, () if turn.state else turn.actions)
    elif turn:
        picture, table = artist.turn(turn, dice_left=not best), table.with_position(turn.position)
    else:
        picture = draw_position(table, artist.names, offered=table.doubler is not None)
    # Pips and faces change as a turn of power-transfer goes on, so its marks would no longer fit.
    if best and (sitting.shows_whole_turn or not (turn and turn.state and turn.actions)):
        picture.over.append(artist.advised(entry.table, best))
    elif isinstance(sitting, Lesson) and turn and (action := sitting.wanted[2]):
        picture.over.append(artist.marks(table, turn.roll, (action,), "best"))
    elif sitting.film and not (entry.has_moved or entry.held or entry.corrects):
        last = sitting.film[-1][1]
        if isinstance(said := last.statement, Turn) and not last.before.rules.family.has_transfers:
            picture.over.append(artist.marks(last.before, said.roll, said.actions, "last"))
    if sitting.takes_pointing:
        picture.over.append(draw_targets(entry))
    return artist.svg(picture, table)
