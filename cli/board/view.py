"""The page's regions as HTML. The page replaces those that have changed."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from blotbook.analysis.decisions import Tally
from blotbook.analysis.play.recording import RefusedError
from blotbook.analysis.play.session import InputError
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.power.plays import Stage
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.variants import DICE
from blotbook.cli.board.boards import artist_of, earlier_board, live_board
from blotbook.cli.board.coach import Verdict
from blotbook.cli.board.panel import Panel
from blotbook.cli.board.sitting import Sitting
from blotbook.cli.board.starting import HOUSES
from blotbook.cli.render.pages.web import environment
from blotbook.cli.render.svg.shapes import definitions
from blotbook.cli.render.svg.style import stylesheet
from blotbook.notation.actions import pair_name, play_text
from blotbook.notation.boards import SETUPS
from blotbook.notation.explanations import explanations
from blotbook.notation.records import AIDS, CubeAction, Player, ToPlay, Turn, aid_of
from blotbook.notation.wording import counted

TEMPLATES = Path(__file__).with_name("templates")
_WORST = 3


class Refusal(NamedTuple):
    text: str
    rule: str = ""

    @classmethod
    def of(cls, error: Exception, sitting: Sitting | None) -> "Refusal":
        if isinstance(error, Foul) and sitting:
            text, code = error.worded(sitting.session.names, sitting.entry.table.player), error.code
        elif isinstance(error, RefusedError) and sitting:
            text, code, old = str(error), error.diagnostic.code, sitting.entry.corrects
            turns = {e.statement.span.line: e.turn for _, e in sitting.recording.events}
            if old and (line := error.diagnostic.span.line) > old.statement.span.line:
                text = f"turn {turns.get(line, old.turn + 1)} would then be illegal, as {text}"
        else:
            return cls(str(error) if isinstance(error, InputError) else f"Not done: {error}.")
        return cls(f"Refused: {text}.", explanations()[code].rule)


@cache
def _macros(name: str) -> Any:
    return environment(TEMPLATES).get_template(name).make_module({"counted": counted})


def page() -> str:
    template = environment(TEMPLATES).get_template("play.html")
    return template.render(definitions=Markup(definitions()), paints=Markup(stylesheet()))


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
    artist, turn = artist_of(sitting), sitting.entry.turn
    if turn and turn.state and turn.step and turn.before and turn.before.state:
        stage = Stage(turn.before.state, (turn.step,), turn.state)
        return [artist.narrator(turn.situation).sentence(stage)]
    is_told = sitting.entry.table.doubler is not None or (turn and turn.state and turn.actions)
    if is_told or sitting.entry.corrects or not sitting.film:
        return []
    last = sitting.film[-1][1]
    return [artist.headline(last), *(artist.sentences(last.before, last.play) if last.play else ())]


def game_regions(
    sitting: Sitting, panel: Panel, refusal: Refusal | None, status: str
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
    steps = artist_of(sitting).sentences(table, advice.play) if advice and advice.play else []
    if sitting.file:
        status = status or (f"Grading the game: {counted(left, 'turn')} to go." if left else "")
    status = status or ("The engine is looking at it." if sitting.asked else "")
    row = next((each for each in rows if each.at == viewed), None)
    board = live_board(sitting) if viewed is None else earlier_board(sitting, events[viewed][1])
    return {
        "start": "",
        "board": board,
        "prompt": macros.prompt(panel.prompt),
        "choices": macros.buttons(panel.choices),
        "main": macros.buttons(panel.main),
        "news": macros.news(refusal, status, advice, steps, row, [] if row else _told(sitting)),
        "tools": macros.tools(panel.tools, bool(sitting.film and viewed is None)),
        "report": macros.report(_report(sitting, rows)) if has_report else "",
        "turns": macros.turns(rows, viewed) if sitting.file else "",
        "settings": macros.buttons(panel.settings),
        "note": macros.note(viewed is not None) if events and sitting.file else "",
        "about": macros.about(table.rules.describe(), number, sitting.file and sitting.file.path),
    }


def start_regions(form: dict[str, Any], panel: Panel, refusal: Refusal | None) -> dict[str, str]:
    setups, dice = (
        [(name if n else "", name) for n, name in enumerate(each)] for each in (SETUPS, DICE)
    )
    start = _macros("start.html").form(form, panel.choices, panel.main, setups, dice, HOUSES)
    return {"start": start, "news": _macros("game.html").news(refusal, "", None, [], None, [])}
