"""Questions as a deck in Anki's text format."""

import csv
import io
from collections.abc import Iterable, Iterator
from hashlib import sha256

from blotbook.analysis.drills.marking import Marked
from blotbook.analysis.drills.questions import Question
from blotbook.cli.render.drills import best_text, rules_text, source_text, task_text
from blotbook.cli.render.svg.diagram import Look, draw_diagram
from blotbook.cli.render.svg.shapes import xml
from blotbook.notation.records import NOWHERE, Call, CubeAction, Statement, ToPlay, Turn

_HEADER = """\
#separator:tab
#html:true
#notetype:Basic
#deck:blotbook
#guid column:1
#tags column:4
"""
# Anki would read `[sound:...]` and `\(...\)` in a name as a recording and a formula.
_INERT = str.maketrans({"[": "&#91;", "\\": "&#92;", "\n": ""})


def _board(question: Question, statement: Statement) -> str:
    look = Look(question.player)
    svg = draw_diagram(question.table, question.names, statement, task_text(question), look)
    return svg.replace("<svg ", '<svg style="max-width:100%;height:auto" ', 1)


def _note(marked: Marked) -> list[str]:
    question, best, player = marked.question, marked.best, marked.question.table.player
    asked: Statement = ToPlay(NOWHERE, player, question.roll)
    if question.kind == "take":
        asked = CubeAction(NOWHERE, player, Call.DOUBLES)
    words = f"<p><b>{xml(task_text(question))}</b><br>{xml(rules_text(question))}</p>"
    front = _board(question, asked) + words
    source = source_text(question, is_public=True)
    back = f"<p>{xml(best_text(marked))}</p><p><small>{xml(source)}</small></p>"
    if best.roll:
        back += _board(question, Turn(NOWHERE, player, best.roll, best.actions))
    guid = f"blotbook-{sha256(question.key.encode()).hexdigest()[:24]}"
    tags = f"blotbook {question.table.rules.variant.name} {question.kind}"
    return [guid, front.translate(_INERT), back.translate(_INERT), tags]


def anki_deck(answers: Iterable[Marked]) -> Iterator[str]:
    """A note's ID comes from its position, so that a second import updates it."""
    yield _HEADER
    for marked in answers:
        csv.writer(row := io.StringIO(), delimiter="\t", lineterminator="\n").writerow(
            _note(marked)
        )
        yield row.getvalue()
