"""A transcript that grows a line at a time, and never takes a line that the referee refuses."""

from dataclasses import replace
from typing import NamedTuple, NoReturn

from blotbook.analysis.referee import replay
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.log import Log
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.scoring import DEADLOCK, match_winner
from blotbook.analysis.rules.situation import Situation
from blotbook.notation import limits
from blotbook.notation.blot.brackets import has_brackets, read_statements
from blotbook.notation.blot.habits import read_line, with_player
from blotbook.notation.blot.lines import is_unclosed
from blotbook.notation.blot.parser import parse_blot
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.records import (
    BLACK,
    NOWHERE,
    WHITE,
    Aside,
    Closing,
    CubeAction,
    Game,
    Heading,
    Holds,
    Match,
    Player,
    Remark,
    SideLine,
    Statement,
    Tag,
    Turn,
    Unreadable,
    Wins,
)

# The player and the turn's number are still to be added.
_LONGEST_LINE = limits.LINE_CHARACTERS - 20
DEADLOCK_NOTE = Aside(NOWHERE, remarks=(Remark(f" {DEADLOCK.capitalize()}."),))


def _states_the_end(statement: Statement) -> bool:
    return isinstance(statement, Wins) or statement.remarks == DEADLOCK_NOTE.remarks


def _last_match(text: str) -> Match:
    *_, match = parse_blot(text)
    return match


def _typed_count(match: Match) -> int:
    return sum(not _states_the_end(each) for game in match.games for each in game.statements)


class _Correction(NamedTuple):
    text_before: str
    line: str
    # How many statements there were, which tells `undo` whether it is the last thing done.
    statements: int


class RefusedError(Exception):
    """A line that was not taken. `replay` holds what a diagnostic is shown with."""

    def __init__(self, diagnostic: Diagnostic, replay: MatchReplay) -> None:
        super().__init__(diagnostic.message)
        self.diagnostic = diagnostic
        self.replay = replay


class Recording:
    """Adds to the last match of a `.blot` text."""

    def __init__(self, text: str) -> None:
        self.reset(text)

    def reset(self, text: str) -> None:
        self._load(text)
        # What each undo that can still be taken back has changed: the text, the lines that it
        # removed, and the corrections.
        self._undone: list[tuple[str, list[str], list[_Correction]]] = []
        self._corrections: list[_Correction] = []

    def _load(self, text: str) -> None:
        self.lines = text.rstrip(" \t\n").split("\n")
        match = _last_match(self.text)
        self.match, self.scribe = match, Scribe(match)
        self.referee = MatchReferee(match)
        # Every turn and cube action so far, each with the number of its game.
        self.events: list[tuple[int, Event]] = []
        # The heading of the game that is under way or comes next, and whether it is written yet.
        self.heading, self._headed = Heading(NOWHERE, 1, (0, 0)), False
        if not match.games:
            self.game = self.referee.begin(self.heading)
        # The game that has just ended, against which a typed result is checked.
        self.finished: GameReferee | None = None
        for game in match.games:
            self.heading, self._headed = game.heading, True
            self.game = self.referee.begin(game.heading, game.statements)
            for statement in game.statements:
                self.game.feed(statement)
            self.events += [(game.heading.number, event) for event in self.game.log.events]
            if game is not match.games[-1]:
                self.referee.end(self.game, game)
            elif self.game.is_over:
                self._end_game(stated=any(map(_states_the_end, game.statements)))

    @property
    def text(self) -> str:
        return "\n".join(self.lines) + "\n"

    @property
    def winner(self) -> Player | None:
        return match_winner(self.referee.rules, self.referee.scores[0])

    @property
    def is_dealing(self) -> bool:
        """Whether opening pairs are still to be stated."""
        game, situation = self.game, self.game.situation
        holdings = situation.holdings
        tied = situation.first_turn and holdings.known and holdings.starter() is None
        return bool(game.rules.variant.pairs and not game.turns and (game.unsaid.pairs or tied))

    @property
    def speaker(self) -> Player:
        """Whose line comes next."""
        game = self.game
        if game.situation.doubler is not None:
            return game.situation.doubler.opponent
        if game.unsaid.position:
            return game.unsaid.position[0][0].player.opponent
        if self.is_dealing:
            return BLACK if game.unsaid.pairs == {BLACK} else WHITE
        return game.situation.player

    def check(self, line: str) -> tuple[Statement, GameReferee]:
        """A line's statement and the referee after it, changing nothing. Raises `RefusedError`."""
        # A heading that is still to be written comes first, after a blank line.
        number = len(self.lines) + (1 if self._headed else 3)
        after = self.game.fork()
        if len(line) > _LONGEST_LINE:
            message = f"a line may have at most {_LONGEST_LINE:,} characters"
            self._refuse(Diagnostic(Code.TOO_LARGE, Span(number, 1, 1), message), "", after)
        statement = read_line(line, number, self.scribe)
        if {SideLine, Closing} & {*map(type, read_statements(line, number, self.scribe))}:
            message = "this is the game as it was played: add side lines afterwards, in an editor"
            self._refuse(Diagnostic(Code.SIDE_LINE, statement.span, message), line, after)
        if isinstance(statement, Tag | Heading | Aside):
            return statement, after
        if self.finished and self._follows_the_end(statement):
            after = self.finished.fork()
        elif self.winner is not None and not isinstance(statement, Unreadable):
            foul = Foul(Code.MATCH_OVER, "the match is over: {us} has won it")
            after.report(foul, statement, self.winner)
        after.feed(statement)
        if after.unsaid.reroll is statement:
            after.report_unrolled()
        if error := after.log.first_error:
            self._refuse(error, line, after)
        return statement, after

    def _follows_the_end(self, statement: Statement) -> bool:
        """A result belongs to the game that has just ended, as does a pass after a deadlock."""
        if self.finished and isinstance(statement, Turn):
            return self.finished.deadlocked and not statement.moves
        return bool(self.finished) and isinstance(statement, Wins)

    def _refuse(self, diagnostic: Diagnostic, line: str, after: GameReferee) -> NoReturn:
        match = replace(self.match, lines={diagnostic.span.line: line})
        raise RefusedError(diagnostic, MatchReplay(match, after.rules, scenes=after.log.scenes))

    def add(self, line: str) -> Log:
        """Takes a line and returns its events and warnings, or raises `RefusedError`."""
        statement, after = self.check(line)
        self._undone.clear()
        if isinstance(statement, Tag):
            self._set_tag(statement, line)
        elif isinstance(statement, Heading):
            self._confirm_heading(statement, line)
        elif isinstance(statement, Aside):
            self.lines += statement_text(statement).split("\n")
        elif not self._follows_the_end(statement):
            self._write(statement, after)
        elif self.finished and self.finished.deadlocked:
            self._load(self.text + statement_text(statement))
        elif statement.remarks:
            self.lines += statement_text(Aside(NOWHERE, remarks=statement.remarks)).split("\n")
        return after.log

    def _write(self, statement: Statement, after: GameReferee) -> None:
        self._write_heading()
        if isinstance(statement, CubeAction):
            statement.value = None
        number = after.turns if isinstance(statement, Turn) else None
        self.lines += statement_text(statement, number).split("\n")
        self.game, self.finished = after, None
        self.events += [(self.heading.number, event) for event in after.log.events]
        if after.is_over:
            self._end_game(stated=isinstance(statement, Wins))

    def _write_heading(self) -> None:
        if not self._headed:
            self.lines += ["", statement_text(self.heading)]
            self._headed = True

    def _end_game(self, *, stated: bool) -> None:
        after = self.finished = self.game
        if not stated:
            result = after.result
            end = Wins(NOWHERE, result.winner, result.points) if result else DEADLOCK_NOTE
            self.lines.append(statement_text(end))
        self.referee.end(after, Game(self.heading))
        self.heading = Heading(NOWHERE, self.heading.number + 1, self.referee.scores[0])
        self._headed = False
        self.game = self.referee.begin(self.heading)

    @property
    def _is_untouched(self) -> bool:
        game = self.game
        has_begun = len(game.unsaid.pairs) < 2 or game.unsaid.position or game.recovery.lost
        return game.situation.first_turn and not has_begun

    def _confirm_heading(self, heading: Heading, line: str) -> None:
        """Headings are filled in, so a typed one only has to agree. The first may set the score."""
        if not self._is_untouched:
            message = f"game {self.heading.number} is not over: finish it, or write who resigns"
            self._refuse(Diagnostic(Code.WRONG_RESULT, heading.span, message), line, self.game)
        crawford_agrees = self.game.situation.crawford or not heading.crawford
        if heading.score in (None, self.game.scores[0]) and crawford_agrees:
            if heading.remarks:
                self.lines.append(statement_text(Aside(NOWHERE, remarks=heading.remarks)))
        elif self.referee.replay.games or not self._headed:
            message = "the games so far make the score {}-{}".format(*self.game.scores[0])
            self._refuse(Diagnostic(Code.WRONG_SCORE, heading.span, message), line, self.game)
        else:
            referee = MatchReferee(Match(self.match.header))
            referee.begin(heading)
            for fault in referee.replay.errors:
                self._refuse(fault, line, self.game)
            self.lines[self.heading.span.line - 1] = statement_text(heading)
            self._load(self.text)

    def _set_tag(self, tag: Tag, line: str) -> None:
        old = self.match.tags.get(tag.name.lower())
        if old and old.value == tag.value:
            return
        if self.referee.replay.games or not self._is_untouched:
            message = "tags come before the first game"
            self._refuse(Diagnostic(Code.BAD_TAG, tag.span, message), line, self.game)
        header = [s for s in self.match.header if s is not old]
        faults = MatchReferee(Match([*header, tag])).replay.errors
        if faults:
            self._refuse(faults[0]._replace(span=tag.span, fixes=()), line, self.game)
        if old:
            self.lines[old.span.line - 1] = statement_text(tag)
        else:
            after = max((s.span.line for s in self.match.header if isinstance(s, Tag)), default=0)
            self.lines.insert(after, statement_text(tag))
        self._load(self.text)

    def earlier_turn(self, number: int) -> Turn | None:
        """Of the last game that has any turns."""
        for game in reversed(_last_match(self.text).games):
            if turns := [each for each in game.statements if isinstance(each, Turn)]:
                return turns[number - 1] if 0 < number <= len(turns) else None
        return None

    def table_before(self, turn: Turn) -> Situation | None:
        games = replay(_last_match(self.text), repair=False).games
        events = (event for game in games for event in game.events)
        return next((each.before for each in events if each.statement.span == turn.span), None)

    def correct(self, old: Turn, number: int, line: str) -> list[Diagnostic]:
        """Replaces an earlier turn and returns the new warnings, or raises `RefusedError`.

        Its notes stay, and so do its mark and its re-roll unless the new turn has its own.
        """
        lines, at = [*self.lines], old.span.line
        new = read_line(with_player(line, old.player.letter, self.scribe), at, self.scribe)
        is_alone = not (has_brackets(lines[at - 1]) or is_unclosed(lines[at - 1]))
        if not (is_alone and isinstance(new, Turn | Unreadable)):
            message = "only a turn on a line of its own can be corrected, and only by another turn"
            self._refuse(Diagnostic(Code.SYNTAX, old.span, message), lines[at - 1], self.game)
        if isinstance(new, Turn):
            new.remarks = tuple(dict.fromkeys((*old.remarks, *new.remarks)))
            new.mark = new.mark or old.mark
            if not (new.reroll or new.missed):
                new.reroll, new.missed = old.reroll, old.missed
        lines[at - 1] = statement_text(new, number if isinstance(new, Turn) else None)
        before = replay(_last_match("\n".join(self.lines)), repair=False)
        after = replay(_last_match("\n".join(lines)), repair=False)
        if after.errors:
            raise RefusedError(after.errors[0], after)
        self._undone.clear()
        self._corrections.append(_Correction(self.text, lines[at - 1], _typed_count(after.match)))
        self._load("\n".join(lines))
        known = {fault.message for fault in before.diagnostics}
        return [fault for fault in after.diagnostics if fault.message not in known]

    def annotate(self, statement: Statement, note: str) -> None:
        """Puts an annotation after an earlier statement."""
        lines, at = [*self.lines], statement.span.line - 1
        if has_brackets(lines[at]) or is_unclosed(lines[at]):
            message = "this line goes on in a side line or a note: add to it in an editor"
            self._refuse(Diagnostic(Code.SYNTAX, statement.span, message), lines[at], self.game)
        said = read_line(lines[at], at + 1, self.scribe)
        said.remarks += (Remark.annotation(note),)
        lines[at] = statement_text(said, said.number if isinstance(said, Turn) else None)
        if len(lines[at]) > _LONGEST_LINE:
            message = f"a line may have at most {_LONGEST_LINE:,} characters"
            self._refuse(Diagnostic(Code.TOO_LARGE, statement.span, message), "", self.game)
        self._undone.clear()
        self._corrections.append(
            _Correction(self.text, lines[at], _typed_count(_last_match(self.text)))
        )
        self._load("\n".join(lines))

    def undo(self, engine: Player | None = None, *, is_dealt: bool = False) -> list[str]:
        """Takes back a correction, or a person's last line and all after it. Returns the lines."""
        match, corrections = _last_match(self.text), [*self._corrections]
        if corrections and corrections[-1].statements >= _typed_count(match):
            text, line, _ = self._corrections.pop()
            self._undone.append((self.text, [line], corrections))
            self._load(text)
            return [line]
        for statement in reversed([s for game in match.games for s in game.statements]):
            is_drawn = is_dealt and isinstance(statement, Holds)
            is_engines = engine is not None and getattr(statement, "player", None) is engine
            if not (is_drawn or is_engines or _states_the_end(statement)):
                start = statement.span.line - 1
                first = self.lines[start]
                # What comes before it on its line may be part of a side line.
                kept = first[: statement.span.column - 1] if has_brackets(first) else ""
                removed = [*filter(None, [first[len(kept) :], *self.lines[start + 1 :]])]
                self._undone.append((self.text, removed, corrections))
                self._load("\n".join([*self.lines[:start], kept]))
                return removed
        return []

    def redo(self) -> list[str]:
        """Puts back what the last undo took, unless a line has been added since."""
        if not self._undone:
            return []
        text, lines, self._corrections = self._undone.pop()
        self._load(text)
        return lines
