"""The page's regions as HTML. The page replaces those that have changed."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from blotbook.analysis.decisions import Tally
from blotbook.analysis.play.recording import RefusedError
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.power.plays import Stage
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.variants import DICE
from blotbook.cli.board import offers
from blotbook.cli.board.coach import Verdict
from blotbook.cli.board.lesson import Lesson
from blotbook.cli.board.offers import Offer
from blotbook.cli.board.pictures import Artist
from blotbook.cli.board.sitting import Sitting
from blotbook.cli.board.starting import HOUSES
from blotbook.cli.board.targets import draw_targets
from blotbook.cli.render.narration import sentence
from blotbook.cli.render.pages.web import environment
from blotbook.cli.render.svg.board import draw_position
from blotbook.cli.render.svg.plays import draw_statement
from blotbook.cli.render.svg.shapes import definitions
from blotbook.cli.render.svg.style import stylesheet
from blotbook.notation.actions import pair_name, play_text
from blotbook.notation.boards import SETUPS
from blotbook.notation.explanations import explanations
from blotbook.notation.records import AIDS, NOWHERE, CubeAction, Player, ToPlay, Turn, aid_of
from blotbook.notation.wording import counted

TEMPLATES = Path(__file__).with_name("templates")
_WORST = 3


class Refusal(NamedTuple):
    text: str
    rule: str = ""

    @classmethod
    def of(cls, error: Exception, sitting: Sitting | None) -> "Refusal":
        text, code = str(error), None
        if isinstance(error, Foul) and sitting:
            text, code = error.worded(sitting.session.names, sitting.entry.table.player), error.code
        elif isinstance(error, RefusedError):
            code, line = error.diagnostic.code, error.diagnostic.span.line
            events = (event for _, event in sitting.recording.events) if sitting else ()
            later = next((each for each in events if each.statement.span.line == line), None)
            if later and sitting and sitting.entry.corrects not in (None, later):
                text = f"turn {later.turn} would then be illegal: {text}"
        return cls(
            f"Refused: {text.rstrip('.')}." if text[:1].islower() or code else text,
            explanations()[code].rule if code else "",
        )


class Screen(NamedTuple):
    """What the page asks, and every button on it."""

    prompt: str
    main: list[Offer]
    choices: list[Offer]
    tools: list[Offer]
    settings: list[Offer]

    @classmethod
    def of(cls, sitting: Sitting, new_game: Offer) -> "Screen":
        if isinstance(sitting, Lesson):
            return cls(*offers.guided(sitting, new_game), [new_game._replace(label="Leave")], [])
        prompt, main, choices = offers.panel(sitting)
        if sitting.recording.winner is not None and sitting.viewed is None:
            main = main or [new_game._replace(style="first")]
        settings = [*offers.settings(sitting), new_game]
        return cls(prompt, main, choices, [*offers.tools(sitting)], settings)

    @property
    def offers(self) -> list[Offer]:
        return [*self.main, *self.choices, *self.tools, *self.settings]


@cache
def _macros(name: str) -> Any:
    return environment(TEMPLATES).get_template(name).make_module({"counted": counted})


def page() -> str:
    template = environment(TEMPLATES).get_template("play.html")
    return template.render(definitions=Markup(definitions()), paints=Markup(stylesheet()))


def _artist(sitting: Sitting) -> Artist:
    person = None if sitting.session.engine_side is None else sitting.people[0]
    return Artist(sitting.session.names, sitting.bottom, person)


def film(sitting: Sitting, after: int) -> list[tuple[str, str]]:
    """With 0 it has all that is kept, for a replay."""
    events = (event for number, event in sitting.film if number > after or not after)
    return [frame for event in events for frame in _artist(sitting).frames(event)]


def _earlier_board(sitting: Sitting, event: Event) -> str:
    """It has the mover's numbers, as the notation beside it has."""
    artist, table = _artist(sitting)._replace(numbered_for=None), event.before
    picture = draw_statement(table, artist.names, event.statement)
    for decision, words in sitting.grades.of(event):
        if words and decision.best.roll:
            picture.over.append(artist.advised(table, decision.best.play_in(table)))
    return artist.svg(picture, table)


def _board(sitting: Sitting) -> str:
    artist, entry, turn = _artist(sitting), sitting.entry, sitting.entry.turn
    table, best = entry.table, sitting.advice and sitting.advice.play
    if sitting.is_resting and sitting.recording.finished and not entry.corrects:
        table = sitting.recording.finished.situation
    if turn and sitting.doubted:
        picture = draw_statement(
            table, artist.names, Turn(NOWHERE, table.player, turn.roll, turn.actions)
        )
    elif turn:
        picture, table = artist.turn(turn, dice_left=not best), table.with_position(turn.position)
    else:
        picture = draw_position(table, artist.names, offered=table.doubler is not None)
    # Pips and faces change as a turn of power-transfer goes on, so its marks would no longer fit.
    if best and (sitting.doubted or not (turn and turn.state and turn.actions)):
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


class _Row(NamedTuple):
    """An action in the list of the game's turns."""

    at: int
    turn: int | str
    player: Player
    text: str
    aid: str
    notes: list[str]
    verdicts: list[Verdict]


def _row(sitting: Sitting, at: int, event: Event, *, graded: bool) -> _Row:
    said = event.statement
    text = str(said.call) if isinstance(said, CubeAction) else "to play"
    if isinstance(said, Turn):
        text = f"{said.roll}: {play_text(said.actions)}{' stands' if said.stands else ''}"
        text += f" → {pair_name(said.reroll)}" if said.reroll or said.missed else ""
    notes = [note for each in said.remarks if (note := AIDS.sub("", each.text).strip())]
    verdicts = [each for each in sitting.grades.of(event) if each.words] if graded else []
    turn = event.turn if isinstance(said, Turn) else ""
    return _Row(at, turn, said.player, text, aid_of(said), notes, verdicts)


def _report(
    sitting: Sitting, rows: list[_Row]
) -> list[tuple[str, Tally, list[tuple[_Row, Verdict]]]]:
    """Each person's name, totals and worst mistakes."""
    cards = []
    for player in sitting.people:
        marked = [(row, each) for row in rows for each in row.verdicts if row.player is player]
        worst = sorted(
            marked, key=lambda each: (not each[1].decision.is_mistake, -each[1].decision.loss)
        )
        tally = sitting.grades.tally(sitting.own_events, player)
        cards.append((sitting.session.names[player], tally, worst[:_WORST]))
    return cards


def _told(sitting: Sitting) -> list[str]:
    """The last step of the person's turn or, before there is one, the last action of the game."""
    artist, turn = _artist(sitting), sitting.entry.turn
    if turn and turn.state and turn.step and turn.before and turn.before.state:
        return [sentence(Stage(turn.before.state, (turn.step,), turn.state))]
    if not sitting.film or sitting.entry.corrects or (turn and turn.state and turn.actions):
        return []
    last = sitting.film[-1][1]
    return [artist.headline(last), *(artist.sentences(last.before, last.play) if last.play else ())]


def game_regions(
    sitting: Sitting, screen: Screen, refusal: Refusal | None, status: str
) -> dict[str, str]:
    macros, events, viewed = _macros("game.html"), sitting.recording.events, sitting.viewed
    number = sitting.game_number if viewed is None else events[viewed][0]
    # Marks would be a kind of help, until the game is over.
    is_over = sitting.is_resting or number < sitting.game_number
    rows = [
        _row(sitting, at, event, graded=is_over)
        for at, (game, event) in enumerate(events)
        if game == number and not isinstance(event.statement, ToPlay)
    ]
    left = len(sitting.grades.missing(sitting.own_events)) if sitting.is_resting else 0
    has_report = sitting.is_resting and sitting.file and not left and number == sitting.game_number
    advice, table = sitting.advice, sitting.entry.table
    steps = _artist(sitting).sentences(table, advice.play) if advice and advice.play else []
    if sitting.file:
        status = status or (f"Grading the game: {counted(left, 'turn')} to go." if left else "")
    status = status or ("The engine is looking at it." if sitting.asked else "")
    row = next((each for each in rows if each.at == viewed), None)
    board = _board(sitting) if viewed is None else _earlier_board(sitting, events[viewed][1])
    return {
        "start": "",
        "board": board,
        "prompt": macros.prompt(screen.prompt),
        "choices": macros.buttons(screen.choices),
        "main": macros.buttons(screen.main),
        "news": macros.news(refusal, status, advice, steps, row, [] if row else _told(sitting)),
        "tools": macros.tools(screen.tools, bool(sitting.film and viewed is None)),
        "report": macros.report(_report(sitting, rows)) if has_report else "",
        "turns": macros.turns(rows, viewed) if sitting.file else "",
        "settings": macros.buttons(screen.settings),
        "note": macros.note(viewed is not None) if events and sitting.file else "",
        "about": macros.about(table.rules.describe(), number, sitting.file and sitting.file.path),
    }


def start_regions(form: dict[str, Any], screen: Screen, refusal: Refusal | None) -> dict[str, str]:
    setups, dice = (
        [(name if n else "", name) for n, name in enumerate(each)] for each in (SETUPS, DICE)
    )
    start = _macros("start.html").form(form, screen.choices, screen.main, setups, dice, HOUSES)
    return {"start": start, "news": _macros("game.html").news(refusal, "", None, [], None, [])}
