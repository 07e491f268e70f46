"""The referee of one match: its tags, its running score and its result."""

import re
from collections.abc import Iterable, Sequence

from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.analysis.rules.scoring import at_match_point, is_crawford_game, match_winner, scored
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.tags import TagReader
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span
from blotbook.notation.records import (
    BLACK,
    WHITE,
    CubeAction,
    Format,
    Game,
    Heading,
    Match,
    Player,
    Score,
    Statement,
    Turn,
    Unreadable,
    Wins,
    last_said,
    without_side_lines,
)

_SCORE = re.compile(r"(\d{1,6})\s*[-–—:]\s*(\d{1,6})")
_CONTRADICTION = "the record contradicts itself about who won"
_WINNER = re.compile(r"(w|white|b|black)(\s+wins)?", re.I)


def score_text(score: Score) -> str:
    return f"{score[0]}-{score[1]}"


def _may_follow(earlier: Score, later: Score) -> bool:
    return later != earlier and later[0] >= earlier[0] and later[1] >= earlier[1]


def _first_without_rerolls(statements: Iterable[Statement]) -> Turn | None:
    """The first turn of a game with no re-roll, if it is too long for that to be a slip."""
    turns = []
    for turn in (statement for statement in statements if type(statement) is Turn):
        if turn.reroll or turn.missed:
            return None
        turns.append(turn)
    return turns[0] if len(turns) > 2 else None


class MatchReferee:
    """Call `begin` and `end` around each game, then `finish`."""

    def __init__(self, match: Match, rules: Rules | None = None) -> None:
        tags = TagReader(match)
        tagged = tags.rules()
        self.match = match
        self.rules = rules or tagged
        self.names = match.names
        self.replay = MatchReplay(
            match, self.rules, diagnostics=tags.diagnostics, tidied=tags.tidied
        )
        self.playable = tags.sound
        unreadable = [s.diagnostic for s in match.header if isinstance(s, Unreadable)]
        self.replay.diagnostics += unreadable
        # A tag that could not be read may have been one of the rules.
        self.doubtful = any(fault.code is not Code.WRONG_NAMES for fault in unreadable)
        # Nobody can tell who won, unless it is known whose column is whose.
        self.replay.disputed = any(fault.code is Code.WRONG_NAMES for fault in unreadable)
        # The replay's own score comes first. After a bookkeeping error the record's follows it,
        # and later lines may agree with either.
        self.scores: tuple[Score, ...] = ((0, 0),)
        # The score is taken from the next heading, as for the first game.
        self.score_open = True
        self.previous_score: Score | None = None
        self.overrun = False
        # The record's score comes first instead, because games seem to be missing.
        self.after_a_gap = False
        # The score before a game whose winner is disputed, until a heading gives a later one.
        self.undisputed: Score | None = None

    def _report(self, code: Code, span: Span, message: str, fixes: tuple[Fix, ...] = ()) -> None:
        self.replay.diagnostics.append(Diagnostic(code, span, message, fixes))

    def begin(self, heading: Heading, written: Sequence[Statement] = ()) -> GameReferee:
        """`written` is the game's statements, where they are known in advance."""
        self._check_score(heading)
        winners = {match_winner(self.rules, score) for score in self.scores}
        if None not in winners and not self.overrun:
            winner = self.names[match_winner(self.rules, self.scores[0]) or WHITE]
            message = f"the match is over: {winner} has won it, {score_text(self.scores[0])}"
            self._report(Code.MATCH_OVER, heading.span, message)
            self.overrun = True
        is_misplaced = heading.crawford and not at_match_point(self.rules, self.scores[0])
        if is_misplaced and self.match.is_native:
            message = "the Crawford game is played when one player is a point from winning"
            self._report(Code.WRONG_SCORE, heading.span, message)
        crawford = all(is_crawford_game(self.rules, self.previous_score, s) for s in self.scores)
        if self.after_a_gap and CubeAction not in map(type, written):
            crawford = is_crawford_game(self.rules, self.previous_score, self.scores[0])
        crawford = crawford or (heading.crawford and self.rules.crawford)
        opening = Situation.opening(self.rules)._replace(score=self.scores[0], crawford=crawford)
        referee = GameReferee(opening, self.names, self.scores, self.match.is_native)
        referee.recovery.doubtful = self.doubtful
        if self.rules.variant.pairs and (first := _first_without_rerolls(written)):
            referee.unsaid.no_rerolls = True
            message = (
                f"game {heading.number} has no re-rolls written: its moves are checked, but not "
                "whether a player held the pairs that they picked after their first turn"
            )
            self._report(Code.NO_REROLLS, first.span, message)
        if not self.playable:
            referee.lose_track()
        return referee

    def _check_score(self, heading: Heading) -> None:
        written = heading.score
        if written is None:
            return
        if self.score_open or written in self.scores:
            self.scores = (written,)
            self.score_open, self.undisputed, self.after_a_gap = False, None, False
            return
        score = self.scores[0]
        previous = self.replay.games[-1].game if self.replay.games else Game(heading)
        skipped = heading.number - previous.heading.number - 1
        message = f"the games so far make the score {score_text(score)}, not {score_text(written)}"
        # A higher score means that games are missing, unless the next one shows it to be a slip.
        number = len(self.replay.games)
        later = [game.heading.score for game in self.match.games[number + 1 : number + 2]]
        is_gap = _may_follow(score, written) and all(_may_follow(written, s) for s in later if s)
        if is_gap:
            missing = f"game {heading.number - 1} is" if skipped == 1 else "games seem to be"
            message += f": {missing} missing, so the replay goes on from the written score"
        # A slip in one figure cannot raise both scores.
        one_figure = written[0] == score[0] or written[1] == score[1]
        witnessed = not skipped and Wins in map(type, previous.statements)
        line = _SCORE.sub(score_text(score), self.match.lines.get(heading.span.line, ""), 1)
        fixes = (Fix(heading.span.line, line),) if self.match.is_native else ()
        sure = fixes if witnessed and (one_figure or not is_gap) else ()
        error = Diagnostic(Code.WRONG_SCORE, heading.span, message, fixes, sure_repair=sure)
        self.replay.diagnostics.append(error)
        self.scores = (written, score) if is_gap else (score, written)
        self.after_a_gap = is_gap

    def end(self, referee: GameReferee, game: Game) -> GameReplay:
        replay = referee.finish(game)
        self.replay.games.append(replay)
        self.replay.diagnostics += replay.diagnostics
        self.previous_score = max(self.scores, key=max)
        if replay.disputed:
            self.replay.disputed, self.undisputed = True, self.undisputed or self.scores[0]
        results = [result for result in (referee.result, referee.recovery.claimed) if result]
        if results:
            scores = (scored(s, r.winner, r.points) for s in self.scores for r in results)
            self.scores = tuple(dict.fromkeys(scores))[:4]
        first_unscored = len(self.replay.games) == 1 and game.heading.score is None
        uncertain = referee.recovery.overrun or referee.recovery.stakes_unknown
        uncertain |= not (results or replay.deadlocked)
        self.score_open = uncertain or (self.score_open and not first_unscored)
        return replay

    def finish(self) -> MatchReplay:
        replay = self.replay
        if self.after_a_gap and match_winner(self.rules, self.scores[-1]) is not None:
            # The games that are here make a whole match, so none was missing.
            self.scores = self.scores[::-1]
        replay.score = self.undisputed or self.scores[0]
        replay.winner = match_winner(self.rules, replay.score)
        written = self.match.tag("Result")
        if written and written not in ("*", "?", "-"):
            self._check_result(written)
        elif not (replay.games or replay.errors or self.match.format is Format.CSV):
            self._report(Code.NO_GAMES, self.match.span, "this match has no games and no Result")
        winners = {match_winner(self.rules, score) for score in self.scores}
        replay.disputed |= winners >= {WHITE, BLACK}
        if replay.disputed:
            replay.winner, replay.walkover = None, False
        last, header = replay.games[-1] if replay.games else None, self.match.header
        ended = last.result or last.deadlocked if last else replay.score != (0, 0)
        if ended and self.rules.length and replay.winner is None and not replay.errors:
            said = last_said([last.game.heading, *last.game.statements] if last else header)
            message = f"the match stops at {score_text(replay.score)}, short of {self.rules.length}"
            self._report(Code.UNFINISHED, (said or self.match).span, message)
        replay.diagnostics.sort(key=lambda diagnostic: diagnostic.span)
        return replay

    def _check_result(self, written: str) -> None:
        span = self.match.tags["result"].span
        if found := _WINNER.fullmatch(written):
            winner = WHITE if written[0] in "wW" else BLACK
            self._take_winner(winner, span, walkover=not found[2])
        elif found := _SCORE.fullmatch(written):
            self._take_final_score((int(found[1]), int(found[2])), span)
        elif self.match.is_typed:
            message = "Result is a score such as 5-3, W wins, or W or B for a bye or a forfeit"
            self._report(Code.BAD_TAG, span, message)

    def _take_winner(self, winner: Player, span: Span, *, walkover: bool) -> None:
        if self.replay.winner is winner.opponent:
            message = f"{_CONTRADICTION}: by the games, it was {self.names[winner.opponent]}"
            self.replay.disputed = True
            self._report(Code.WRONG_RESULT, span, message)
        elif self.replay.winner is None:
            self.replay.winner, self.replay.walkover = winner, walkover

    def _take_final_score(self, written: Score, span: Span) -> None:
        replay, length = self.replay, self.rules.length
        if length and min(written) >= length:
            self._report(Code.WRONG_RESULT, span, f"only one player can reach {length} points")
        elif self.undisputed:
            return
        elif self.score_open and all(w >= s for w, s in zip(written, replay.score, strict=True)):
            replay.score = written
            replay.winner = match_winner(self.rules, written)
        elif not any(_same_result(written, score, length) for score in self.scores):
            message = (
                f"the games make the result {score_text(replay.score)}, not {score_text(written)}"
            )
            leads = [white - black for white, black in (written, replay.score)]
            if leads[0] * leads[1] < 0 and (replay.winner is not None or not length):
                message, replay.disputed = f"{_CONTRADICTION}: {message}", True
            line = self.match.lines.get(span.line, "")
            fix = Fix(span.line, _SCORE.sub(score_text(replay.score), line, 1))
            self._report(Code.WRONG_RESULT, span, message, (fix,) if line else ())


def _same_result(written: Score, score: Score, length: int) -> bool:
    """Points beyond the match length may be counted or left off."""
    return all(w == s or (length and s > w == length) for w, s in zip(written, score, strict=True))


def reach(match: Match, game: Game, rules: Rules) -> int:
    """How many statements of a main line replay under these rules."""
    start = MatchReferee(match, rules).begin(game.heading, game.statements)
    return start.reach(without_side_lines(game.statements))
