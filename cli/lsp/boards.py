"""The board that a line is played on, and what could legally be typed there."""

import re
from collections.abc import Iterator

from click import unstyle
from lsprotocol import types

from blotbook.analysis.play.completion import continuations, openers, split_last_word
from blotbook.analysis.referee import replay
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.lsp.document import Document
from blotbook.cli.render.terminal.board import draw_board
from blotbook.notation.blot.grammar import Draft
from blotbook.notation.blot.lines import parse_draft
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Span, UnreadableError
from blotbook.notation.formats.registry import TEXT_FORMATS, editing
from blotbook.notation.records import Match

# What may come before a turn in its line: a side line's bracket, or the gap between two cells.
_BRACKET, _GAP = re.compile(r"(?<!\S)\("), re.compile(r"[ \t|]*(?:  |[\t|])")


def hover(
    document: Document, position: types.Position, kind: types.MarkupKind
) -> types.Hover | None:
    line, column = document.place(position)
    found = [
        (event, record.rests_on_guess(line - 1), match.names)
        for match in document.replays()
        for game in match.games
        for record in (game, *game.every_side_line())
        for event in record.events
        if event.statement.span.line == line
    ]
    if not found:
        return None
    # A row of a sheet has two turns.
    cursor = Span(line, column, column)
    here = (each for each in found if each[0].statement.span.has_start_of(cursor))
    event, is_guess, names = next(here, found[0])
    board = unstyle(draw_board(event.before, names))
    if kind is types.MarkupKind.Markdown:
        fence = "```" + max(re.findall("`+", board), key=len, default="")
        board = f"{fence}\n{board}\n{fence}"
    text = board + ("\nThis board rests on a guess." if is_guess else "")
    return types.Hover(types.MarkupContent(kind, text))


def _draft(typed: str, match: Match) -> tuple[int, Draft] | None:
    """The turn that a line ends in, and where it starts."""
    opening = _BRACKET if match.is_native else _GAP
    for start in reversed([0, *(found.end() for found in opening.finditer(typed))]):
        text = typed[start:]
        if (naming := Scribe(match).named(text)) and len(naming.players) == 1:
            text = naming.lettered(text, naming.players[0])
        try:
            return start, parse_draft(text)
        except ValueError:
            continue
    return None


def _situation_after(text: str, match: Match) -> Situation | None:
    """At the end of the match's first lines, which may be in a side line."""
    read, first = TEXT_FORMATS[match.format].read, min(match.lines)
    begun = next(read(text, first), None)
    depth = Scribe(begun).depth
    if not (begun and begun.games):
        text += "\nGame 1"
    games = replay(next(read(text + "\n)" * depth, first)), repair=False).games
    record = games[-1] if games else None
    for _ in range(depth):
        record = record and next(reversed(record.side_lines.values()), None)
    return record.end if record and not record.is_over else None


def _offers(situation: Situation, draft: Draft, match: Match) -> list[str]:
    if draft.player is not None and situation.doubler is None:
        situation = situation.seen_by(draft.player)
    if draft.roll or draft.actions is not None:
        return continuations(situation, draft)
    if draft.player is None and match.is_native:
        player = situation.player if situation.doubler is None else situation.doubler.opponent
        return [f"{player.letter} {offer}" for offer in openers(situation)]
    return openers(situation)


def completions(document: Document, position: types.Position) -> Iterator[types.CompletionItem]:
    line, column = document.place(position)
    begun = [match for match in document.matches if editing(match) and min(match.lines) <= line]
    before, word = split_last_word(document.line(line)[: column - 1])
    if not begun or not (found := _draft(before, begun[-1])):
        return
    match, (start, draft) = begun[-1], found
    earlier = document.text.split("\n")[min(match.lines) - 1 : line - 1]
    try:
        situation = _situation_after("\n".join([*earlier, before[:start]]), match)
        offers = _offers(situation, draft, match) if situation else []
    except (ValueError, UnreadableError):
        return
    replaced = document.range(Span(line, len(before) + 1, column))
    for rank, offer in enumerate(
        offer for offer in offers if offer.lower().startswith(word.lower())
    ):
        text = f" {offer}" if before.endswith(":") else offer
        edit = types.TextEdit(replaced, text)
        yield types.CompletionItem(offer.strip(), sort_text=f"{rank:04}", text_edit=edit)
