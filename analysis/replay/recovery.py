"""How far a replay can still be trusted after an error, so that one fault gives one error."""

from dataclasses import dataclass

from blotbook.analysis.replay.log import Log
from blotbook.analysis.rules.scoring import Result
from blotbook.notation.diagnostics import Span
from blotbook.notation.wording import counted


@dataclass(slots=True)
class Recovery:
    # The position is unknown, so plays go unchecked. `lost_at` is the index of the error to blame.
    lost: bool = False
    lost_at: int = -1
    unchecked: int = 0
    # The position is doubtful, so the next error would only follow from the last.
    doubtful: bool = False
    out_of_turn: Span | None = None
    # The line from which the replay rests on a guess.
    guessed_from: int | None = None
    # The cube or the end of the game may have been missed, so results are taken as given.
    stakes_unknown: bool = False
    cube_may_be_missing: bool = False
    # A different result that the record claims, which later scores may follow.
    claimed: Result | None = None
    # The record contradicts itself about who won.
    disputed: bool = False
    # The record went on after the end of the game, perhaps into one whose heading is missing.
    overrun: bool = False

    @property
    def checks_stakes(self) -> bool:
        return not (self.lost or self.stakes_unknown)

    def explain(self, log: Log) -> None:
        """Says, on the errors to blame, what went unchecked and what was supposed."""
        found = log.diagnostics
        errors = [index for index, diagnostic in enumerate(found) if diagnostic.is_error]
        if self.unchecked and errors:
            note = f"the position is lost, so {counted(self.unchecked, 'later turn')} of this game"
            index = self.lost_at if self.lost_at in errors else errors[-1]
            found[index] = found[index].with_note(f"{note} went unchecked")
        span = self.out_of_turn
        if span and log.events[-1].statement.span.line > span.line:
            self.guessed_from = min(span.line, self.guessed_from or span.line)
            for index in (index for index in errors if found[index].span == span):
                found[index] = found[index].supposing("no move is missing here")
