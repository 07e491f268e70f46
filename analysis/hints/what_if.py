"""The options of `hint` that change a position before it is judged."""

from typing import NamedTuple

from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.rules.cube import Cube, past_limit
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.running.failures import Failure, OptionError, parsed
from blotbook.analysis.studies.filter_options import read_away
from blotbook.notation import limits
from blotbook.notation.blot.lines import parse_hand
from blotbook.notation.records import Player, ToPlay


class WhatIf(NamedTuple):
    """The player is the one who decides, who may be answering a double."""

    away: str | None
    crawford: bool
    cube: int | None
    cube_owner: str | None
    holds: tuple[str, str] | None

    def _at_score(self, table: Situation, player: Player) -> Situation:
        if self.away is None:
            if self.crawford:
                raise OptionError("--crawford goes with --away")
            return table
        money = self.away.strip().lower() == "money"
        ours, theirs = (0, 0) if money else parsed("away", self.away, read_away)
        if ours is None or theirs is None:
            raise OptionError("--away takes the points that both sides need, as 2-4, or money")
        if max(ours, theirs) > limits.MATCH_LENGTH:
            raise OptionError(f"a match may be at most {limits.MATCH_LENGTH} points long")
        if self.crawford and (ours == 1) == (theirs == 1):
            raise OptionError("in the Crawford game, one player is 1-away and the other is not")
        changed = table.at_score(*((ours, theirs) if player is table.player else (theirs, ours)))
        return changed._replace(crawford=self.crawford)

    def _with_cube(self, table: Situation, player: Player) -> Situation:
        value, owner = table.cube
        if self.cube_owner:
            owner = {"centred": None, "own": player, "opponent": player.opponent}[self.cube_owner]
            value = 1 if owner is None else max(value, 2)
        if self.cube:
            value, owner = self.cube, None if self.cube == 1 and not self.cube_owner else owner
        if value.bit_count() != 1:
            raise OptionError("the cube shows 1, 2, 4, 8 and so on")
        if (self.cube or self.cube_owner) and (value == 1) != (owner is None):
            raise OptionError(
                "a cube of 1 is centred, and any other needs --cube-owner own or opponent"
            )
        if value > 1 and table.crawford:
            raise Failure("nobody doubles in the Crawford game: add --cube 1, or another --away")
        if value > 1 and (why := past_limit(table.rules, value)):
            raise Failure(why)
        rules = table.rules._replace(cube=True) if self.cube or self.cube_owner else table.rules
        return table._replace(rules=rules, cube=Cube(value, owner))

    def _with_pairs(self, table: Situation, player: Player, names: tuple[str, str]) -> Situation:
        if not self.holds:
            return table
        if not table.rules.variant.pairs:
            raise Failure(f"nobody holds pairs in {table.rules.variant.title}")
        hands = [parsed("holds", text, parse_hand) for text in self.holds]
        aside = tuple(
            tile for tile in table.holdings.aside or () if tile not in hands[0] + hands[1]
        )
        holdings = Holdings(aside=aside)
        for holder, hand in zip((player, player.opponent), hands, strict=True):
            try:
                holdings = holdings.dealt(table.rules, holder, hand)
            except Foul as foul:
                raise Failure(foul.worded(names, holder)) from foul
        return table._replace(holdings=holdings)

    def applied(self, moment: Moment) -> Moment:
        if not any(self):
            return moment
        table = moment.decision
        player = table.player.opponent if moment.is_doubled else table.player
        table = self._with_cube(self._at_score(table, player), player)
        table = self._with_pairs(table, player, moment.replay.names)
        if moment.is_doubled and (why := table.why_no_double()):
            raise Failure(
                f"there could be no double: {why.format(them=moment.replay.names[player])}"
            )
        # A recorded pair may no longer be held.
        event = moment.event
        if event and self.holds and not moment.is_doubled:
            event = event._replace(statement=ToPlay(event.statement.span, table.player))
        return moment._replace(situation=table, event=event)
