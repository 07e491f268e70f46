"""Shows a diagnostic as a compiler would, or as JSON."""

from itertools import islice
from textwrap import indent
from typing import Any

from click import style

from blotbook.analysis.replay.moments import NoSuchMomentError, moment_at_line
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.summaries import repair_text
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import columns, printable, width, wrapped
from blotbook.notation.actions import Roll
from blotbook.notation.diagnostics import Diagnostic, Fix, Trait
from blotbook.notation.records import ToPlay, Turn

_SHOWN_PLAYS = 6
_SHOWN_FIXES = 3
_SHOWN_COLUMNS = 120


def _fixes_json(fixes: tuple[Fix, ...]) -> list[dict[str, Any]]:
    return [{"line": fix.line, "text": fix.text} for fix in fixes]


def diagnostic_json(diagnostic: Diagnostic) -> dict[str, Any]:
    rarer = {
        "safe": any(fix.safe for fix in diagnostic.fixes),
        "together": _fixes_json(diagnostic.together),
        "guess": diagnostic.guess,
    }
    return {
        "line": diagnostic.span.line,
        "column": diagnostic.span.column,
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "fixes": _fixes_json(diagnostic.fixes),
        "notes": list(diagnostic.notes),
    } | {key: value for key, value in rarer.items() if value}


def _colour(diagnostic: Diagnostic) -> str:
    return "red" if diagnostic.is_error else "yellow"


def headline(path: str, diagnostic: Diagnostic) -> str:
    line, column, _ = diagnostic.span
    place = style(f"{printable(path)}:{line}:{column}:", bold=True)
    kind = style(f"{diagnostic.severity}[{diagnostic.code}]:", fg=_colour(diagnostic), bold=True)
    return f"{place} {kind} {printable(diagnostic.message)}"


def brief(path: str, diagnostic: Diagnostic) -> str:
    """For commands other than `check`: the headline, and what the replay supposes because of it."""
    guess = f" (the replay goes on from a guess: {diagnostic.guess})" if diagnostic.guess else ""
    return headline(path, diagnostic) + printable(guess)


def _gutter(label: object = "") -> str:
    return style(f"{label:>5} |", fg="blue")


def _excerpt(source: str, diagnostic: Diagnostic, room: int) -> list[str]:
    line, column, end = diagnostic.span
    start = max(column - room * 2 // 3, 0) if len(source) > room else 0
    shown = printable(source[start : start + room])
    before, marked = shown[: column - 1 - start], shown[column - 1 - start : end - 1 - start]
    carets = style("^" * max(width(marked), 1), fg=_colour(diagnostic), bold=True)
    return [f"{_gutter(line)} {shown.rstrip()}", f"{_gutter()} {' ' * width(before)}{carets}"]


def _remark(label: str, text: str) -> str:
    return f"      {style('=', fg='blue')} {style(f'{label}:', bold=True)} {printable(text)}"


def _alternatives(scene: Event) -> list[str]:
    """Some legal plays of the roll or, where that pair is not held, of the pairs that are."""
    if not (isinstance(scene.statement, Turn | ToPlay) and scene.statement.roll):
        return []
    situation, rolls = scene.before, [scene.statement.roll]
    if situation.hand and None not in situation.hand and rolls[0].pair not in situation.hand:
        rolls = [Roll(pair) for pair in dict.fromkeys(situation.hand) if pair]
    lines = []
    for roll in rolls:
        try:
            legal = situation.rules.legal_plays(situation.position, roll)
            plays = list(islice(legal, _SHOWN_PLAYS + 1))
        except Foul:
            continue
        texts = [situation.rules.play_text(situation.position, play) for play in plays]
        more = "; and more" if len(plays) > _SHOWN_PLAYS else ""
        lines.append(_remark(f"legal with {roll}", "; ".join(texts[:_SHOWN_PLAYS]) + more))
    return lines


def _situation_at(replay: MatchReplay, line: int) -> Situation | None:
    try:
        return moment_at_line([replay], line).situation
    except NoSuchMomentError:
        return None


def render_diagnostic(
    path: str,
    diagnostic: Diagnostic,
    replay: MatchReplay | None = None,
    *,
    board: bool = True,
    always_board: bool = False,
    wrap: bool = False,
) -> str:
    """Unless they are to `wrap`, lines stay whole, for editors and scripts to read."""
    head = wrapped(headline(path, diagnostic)) if wrap else headline(path, diagnostic)
    if replay is None:
        return head
    lines, remarks = [head], []
    if source := replay.match.lines.get(diagnostic.span.line):
        lines += _excerpt(source, diagnostic, columns() - 8 if wrap else _SHOWN_COLUMNS)
    scene = replay.scenes.get(diagnostic.span)
    if scene and not diagnostic.code.has(Trait.NO_BOARD):
        if board:
            lines += [_gutter(), indent(draw_board(scene.before, replay.names), f"{_gutter()} ")]
        if not diagnostic.code.has(Trait.ANY_PLAY):
            remarks += _alternatives(scene)
    elif always_board and (situation := _situation_at(replay, diagnostic.span.line)):
        lines += [_gutter(), indent(draw_board(situation, replay.names), f"{_gutter()} ")]
    for repair in diagnostic.repairs[:_SHOWN_FIXES]:
        where, how = repair_text(diagnostic, repair)
        remarks.append(_remark(f"repair {where}", how))
    remarks += [_remark("note", note) for note in diagnostic.notes]
    return "\n".join([*lines, *(map(wrapped, remarks) if wrap else remarks)])
