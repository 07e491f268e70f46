"""A session in which the engine plays one side. It is loaded only when it has to think."""

from collections.abc import Callable
from random import Random

from blotbook.analysis.decisions import GameReview
from blotbook.analysis.play import WEAKER
from blotbook.analysis.play.dealer import Dealer
from blotbook.analysis.play.dealt_session import DealtSession
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.play.session import InputError, Stage, Taken
from blotbook.analysis.referee import replay
from blotbook.analysis.review.gradable import game_review, gradable
from blotbook.analysis.review.grading import saved_grades, start_engine
from blotbook.notation.blot.parser import parse_blot
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.records import THE_MATCH, WIN_NAMES, Player, Resigns

ENGINE_NAME = "Engine"

# The engine gives up this much equity, rather than make somebody play on in a lost game.
_CONCEDED = 0.05


class EngineSession(DealtSession):
    engine_side: Player

    def __init__(self, recording: Recording, level: str, side: Player, seed: str) -> None:
        """Hints and grades are at `normal` where the opponent is a weaker one."""
        super().__init__(recording, "normal" if level in WEAKER else level, Dealer(recording, seed))
        self.engine_side, self.opponent = side, level

    def thought(self) -> Callable[[], str] | None:
        """If it is the engine's turn, a function that finds its line, which any thread may call."""
        is_under_way = self.stage in (Stage.BEFORE_ROLL, Stage.TURN, Stage.ANSWER)
        if not is_under_way or self.speaker is not self.engine_side:
            return None
        table, dice, game = self.situation, self.dealer.dice(), self.recording.heading.number
        whims = Random(f"whims {self.dealer.seed} {game} {self.recording.game.turns}")

        def think() -> str:
            from blotbook.analysis.play.opponents import engine_line

            return statement_text(engine_line(self.opponent, table, dice, whims))

        return think

    def reply(self) -> Taken | None:
        """Deals the opening pairs or lets the engine act, unless it is the person's turn."""
        think = self.thought()
        return self.write(think()) if think else self.deal()

    def _least_resignation(self) -> int:
        """The least multiple that the engine accepts, which is about what it would win anyway."""
        from blotbook.analysis.engine.cube import CENTRED, US
        from blotbook.analysis.engine.match_equity import cube_info_of

        table = self.situation
        if table.doubler is not None or not table.holdings.known:
            return 1
        engine = start_engine(table.rules.variant, self.level)
        if table.player is self.engine_side:
            equity = engine.equity_on_turn(table)
        else:
            equity = -engine.equity_on_turn(table, self.roll)
        cube_info = cube_info_of(table.seen_by(self.engine_side), engine.model)
        if cube_info.jacoby and cube_info.owner == CENTRED:
            return 1
        return 1 + int((cube_info.results[0, US, :2] + _CONCEDED < equity).sum())

    def _consider(self, offer: Resigns) -> None:
        least = self._least_resignation()
        if offer.multiple != THE_MATCH and offer.multiple < least:
            raise InputError(
                f"The engine refuses a {WIN_NAMES[offer.multiple]}, since it expects more. "
                f"Play on, or resign a {WIN_NAMES[least]}."
            )

    def review(self) -> list[GameReview]:
        """Of the person's decisions."""
        *_, match = parse_blot(self.recording.text)
        person, games = [self.engine_side.opponent], []
        for game in replay(match, repair=False).games:
            grades = (saved_grades(event, self.level) for event in gradable(game.events, person))
            games.append(game_review(game, person, [each for found in grades for each in found]))
        return games
