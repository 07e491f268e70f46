"""Writes a review into its transcript, as notes that a later run can tell from the author's."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import groupby

from blotbook.analysis.decisions import Decision, GameReview, MatchReview, Tally
from blotbook.analysis.reasons.wording import verdict
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.analysis.transcribe import as_blot
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import (
    Aside,
    CubeAction,
    Game,
    Match,
    Player,
    Remark,
    Resigns,
    SideLine,
    Statement,
    Tag,
    Turn,
)
from blotbook.notation.wording import counted

# `{blotbook: ...}`, or `{blotbook ?: ...}` where the mark on the line is the engine's too.
_NOTE = re.compile(r"blotbook ?(\?!|\?{0,2}):")
_LEVEL = re.compile(r"blotbook: Level (fast|normal|deep)\.")


def is_engine_note(remark: Remark) -> bool:
    return remark.braced and bool(_NOTE.match(remark.text))


def noted_level(game: Game) -> str:
    """The level of a game's engine notes, if it has any. Unless they say, it is the default."""
    remarks = (remark for statement in game.statements for remark in statement.remarks)
    notes = [remark.text for remark in remarks if is_engine_note(remark)]
    stated = (found[1] for note in notes if (found := _LEVEL.match(note)))
    return next(stated, "normal") if notes else ""


def _note(text: str, mark: str = "") -> Remark:
    return Remark.annotation(f"blotbook {mark}: {text}" if mark else f"blotbook: {text}")


def authors(statement: Statement) -> Statement:
    """The statement without the engine's notes and mark."""
    notes = [_NOTE.match(remark.text) for remark in statement.remarks if remark.braced]
    if not any(notes):
        return statement
    bare = replace(statement, remarks=tuple(r for r in statement.remarks if not is_engine_note(r)))
    if isinstance(bare, Turn | CubeAction) and any(note and note[1] == bare.mark for note in notes):
        bare.mark = ""
    return bare


def _annotated(
    statement: Statement, decisions: list[Decision], names: tuple[str, str]
) -> Statement:
    if isinstance(statement, Resigns):
        notes = (
            _note(f"{names[d.player]} chose to {d.played}. {verdict(d, names)}") for d in decisions
        )
        return replace(statement, remarks=(*statement.remarks, *notes))
    if not isinstance(statement, Turn | CubeAction):
        return statement
    for decision in decisions:
        # A missed double has no line of its own, and its mark would read as the play's.
        own_line = decision.kind == "play" or isinstance(statement, CubeAction)
        mark = decision.mark if own_line and not statement.mark else ""
        remarks = *statement.remarks, _note(verdict(decision, names), mark)
        statement = replace(statement, mark=statement.mark or mark, remarks=remarks)
    return statement


def guess_notes(replay: MatchReplay) -> list[str]:
    return [
        f"Line {fault.span.line} has an error, and the replay goes on from a guess: {fault.guess}."
        for fault in replay.guesses
    ]


def jacoby_notes(replay: MatchReplay) -> list[str]:
    if not replay.jacoby_is_assumed:
        return []
    verb = "does" if replay.rules.jacoby else "does not"
    return [
        f"The file does not say whether the Jacoby rule applies: the analysis assumes it {verb}."
    ]


def tally_text(name: str, tally: Tally) -> str:
    rating = "no rating" if tally.rating is None else f"rating {tally.rating:.1f}"
    mistakes = f"{counted(tally.errors, 'error')}, {counted(tally.blunders, 'blunder')}"
    return f"{name}: {rating}, {mistakes}, luck {tally.luck:+.2f}."


def _annotated_game(
    game: Game, replay: GameReplay, review: GameReview, whole: MatchReview, min_loss: float
) -> Game:
    names = whole.replay.names
    mistakes: dict[Span, list[Decision]] = {}
    for decision in review.rows:
        if decision.loss >= min_loss and decision.loss > 0:
            mistakes.setdefault(decision.event.statement.span, []).append(decision)
    statements = [
        _annotated(s, mistakes.get(s.span, []), names) for s in map(authors, game.statements)
    ]
    statements = [s for s in statements if s.remarks or type(s) is not Aside]
    if review.decisions:
        tallies = (tally_text(names[player], Tally.of([review], player)) for player in Player)
        summary = " ".join([f"Level {whole.level}.", *tallies, *jacoby_notes(whole.replay)])
        if replay.guessed_from is not None:
            summary += (
                " This game has an error, and its analysis goes on from a guess at the repair."
            )
        # Inside a side line that was left open, a later run would not find it.
        kept = (
            i
            for i, s in enumerate(statements)
            if not isinstance(s, Aside) or (isinstance(s, SideLine) and s.is_closed)
        )
        end = max(kept) + 1
        statements.insert(end, Aside(game.heading.span, remarks=(_note(summary),)))
    return Game(game.heading, statements)


def annotated(review: MatchReview, min_loss: float, only: Container[int] | None = None) -> Match:
    """With `only`, the games of other numbers are left as they are."""
    match = as_blot(review.replay)
    games = zip(match.games, review.replay.games, review.games, strict=True)
    written = [
        _annotated_game(*game, review, min_loss) if only is None or n in only else game[0]
        for n, game in enumerate(games, 1)
    ]
    return Match(match.header, written)


def excerpts(match: Match, replay: MatchReplay, only: Container[int]) -> Iterator[Match]:
    """These games alone. Each run of them is a match of its own, so that its scores add up."""
    tags = [s for s in match.header if not (isinstance(s, Tag) and s.name.lower() == "result")]
    for is_wanted, run in groupby(range(len(match.games)), lambda index: index + 1 in only):
        if is_wanted:
            first, *others = run
            game, replayed = match.games[first], replay.games[first]
            heading = replace(game.heading, score=replayed.score, crawford=replayed.is_crawford)
            yield Match(tags, [Game(heading, game.statements), *(match.games[n] for n in others)])
