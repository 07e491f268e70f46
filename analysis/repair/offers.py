"""Which repairs to offer for each error, and whether a game's repairs are sure."""

from blotbook.analysis.repair.edits import WRONG_MOVE, patched
from blotbook.analysis.repair.explanations import Slip
from blotbook.analysis.repair.search import CLOSE, Search
from blotbook.analysis.repair.tags import house_rules_allowing
from blotbook.analysis.rules.scoring import scored
from blotbook.notation.diagnostics import Code, Diagnostic, Fix
from blotbook.notation.records import Score, Turn

MOST_FIXES = 5
# A repair that leaves another error is offered if it replays this many more statements first.
_CONVINCING = 4


class Offers:
    def __init__(self, search: Search, next_score: Score | None) -> None:
        """Runs the search. `next_score` is in the next game's heading."""
        self.best, self.others = search.run()
        self.is_thorough, self.next_score = search.is_thorough, next_score
        self.match, self.statements = search.editor.match, search.trial.statements

    def errors(self) -> list[Diagnostic]:
        """One for each slip of the best explanation."""
        slips = self.best.slips
        errors = [self._with_repairs(slip) for slip in slips]
        if slips and self._is_sure():
            repair = patched(self.match.lines, (patch for slip in slips for patch in slip.patches))
            errors[0] = errors[0]._replace(sure_repair=repair)
        return errors

    def _repairs(self, slip: Slip) -> list[tuple[Fix, ...]]:
        """Best first. One that is far less likely than another is only noise."""
        far_enough = min(slip.at + 1 + _CONVINCING, len(self.statements))
        found = [
            (explanation.cost, other.patches)
            for explanation in (self.best, *self.others)
            for other in explanation.slips
            if (other.at, other.error.code) == (slip.at, slip.error.code)
            if other.patches and explanation.reach >= far_enough
        ]
        near = dict.fromkeys(patches for cost, patches in found if cost < found[0][0] + 2 * CLOSE)
        return [patched(self.match.lines, patches) for patches in near]

    def _with_repairs(self, slip: Slip) -> Diagnostic:
        error, repairs = slip.error, self._repairs(slip)
        lacks_lines = slip.changes and not slip.guess
        if slip.cause:
            error = error.caused_by(slip.cause)
        if lacks_lines or not repairs:
            return error
        together = repairs[0] if repairs[0][1:] else ()
        fixes = tuple(fix for fix, *others in repairs if not others)
        error = error._replace(fixes=fixes[:MOST_FIXES], together=together, notes=())
        if self._may_lack_a_turn(slip):
            error = error.with_note("or a turn is missing before it")
        return error

    def _may_lack_a_turn(self, slip: Slip) -> bool:
        """Nothing follows that could tell a wrong player from a missing turn."""
        turn, *later = self.statements[slip.at :]
        is_last = isinstance(turn, Turn) and turn.number is None and Turn not in map(type, later)
        is_repeat = slip.changes.get(slip.at) == ()
        return is_last and slip.error.code is Code.WRONG_TURN and not is_repeat

    def _is_sure(self) -> bool:
        """Whether every error has a repair, and no other explanation comes close."""
        best = self.best
        if any(other.is_whole and other.cost < best.cost + CLOSE for other in self.others):
            return False
        is_legal = best.is_whole and not best.referee.log.errors
        return self.is_thorough and is_legal and all(map(self._is_trusted, best.slips))

    def _is_trusted(self, slip: Slip) -> bool:
        """Whether the slips that the search does not try are far less likely than this one."""
        result, recovery = slip.referee.result, slip.referee.recovery
        scene = slip.referee.log.scenes.get(slip.error.span)
        if not slip.patches or (slip.cost >= WRONG_MOVE and len(slip.changes) == 1):
            return False
        if self._may_lack_a_turn(slip) or (scene and house_rules_allowing(scene)):
            return False
        is_result = slip.error.code is Code.WRONG_RESULT
        if not (is_result or recovery.disputed or recovery.cube_may_be_missing):
            return True
        # The score that follows can bear out the replay's result against the written one.
        is_doubtful = result and recovery.disputed and result.ending == "resignation"
        if result and self.next_score and not is_doubtful:
            return self.next_score == scored(slip.referee.scores[0], result.winner, result.points)
        return is_result and not recovery.cube_may_be_missing
