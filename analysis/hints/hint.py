"""What `blotbook hint` does."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from blotbook.analysis.annotating import jacoby_notes
from blotbook.analysis.hints.advice import Hint, Question
from blotbook.analysis.hints.positions import Position, Tell, load_moments, own_play
from blotbook.analysis.hints.saved import answer
from blotbook.analysis.hints.what_if import WhatIf
from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.review.gradable import with_known_pairs
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.running.failures import Failure, as_failure, parsed
from blotbook.analysis.store.answers import saving
from blotbook.analysis.studies.filter_options import chosen
from blotbook.notation.actions import Roll
from blotbook.notation.blot.lines import parse_roll

_CUBE_ACTIONS = {
    **{action: action for action in ("double", "no double", "take", "pass", "beaver")},
    **{"doubles": "double", "redouble": "double", "no redouble": "no double", "takes": "take"},
    **{"drop": "pass", "drops": "pass", "beavers": "beaver"},
}


def _cube_action(moment: Moment, text: str, chosen: Roll | None) -> str | None:
    """`pass` is also the play of a roll that cannot move."""
    action = _CUBE_ACTIONS.get(" ".join(text.lower().replace("-", " ").split()))
    if action == "pass" and not moment.is_doubled:
        with suppress(Failure):
            return None if own_play(moment, text, chosen) else action
    return action


def _require_cube(moment: Moment, situation: Situation) -> None:
    if why := situation.why_no_double():
        reason = why.format(them=moment.replay.names[situation.player.opponent])
        raise Failure(f"there is no cube decision here: {reason}")


def _question(
    moment: Moment, roll: Roll | None, play: str | None, *, as_recorded: bool
) -> Question:
    situation = moment.decision
    if not situation.holdings.known:
        raise Failure(
            f"game {moment.game} does not say what all the held pairs are: add `holds` lines"
        )
    action = _cube_action(moment, play, roll) if play else None
    if moment.is_doubled and (roll or (play and not action)):
        raise Failure("a double awaits its answer here, so there is no roll to play yet")
    played = own_play(moment, play, roll) if play is not None and not action else None
    with as_failure():
        rolls = moment.rolls(roll)
    known = roll if situation.hand else played.roll if played else next(iter(rolls), None)
    double = moment.double if as_recorded else None
    before = double and situation.with_betting(double.before.betting)
    return Question(situation, known, before_double=before, played=played, action=action)


class Hinted(NamedTuple):
    # One for each position that is asked about, and where each is in its record.
    hints: list[Hint]
    moments: list[Moment]
    status: int


def hint(
    position: Position,
    *,
    roll: Roll | str | None = None,
    holds: tuple[str, str] | None = None,
    away: str | None = None,
    crawford: bool = False,
    cube: int | None = None,
    cube_owner: str | None = None,
    play: str | None = None,
    top: int = 5,
    rollout: int | None = None,
    scores: bool = False,
    seed: int = 0,
    level: str = "normal",
    store: bool = True,
    match: int | None = None,
    game: int | None = None,
    turn: int | None = None,
    line: int | None = None,
    each: Callable[[Moment, Hint], object] = lambda moment, found: None,
    tell: Tell = lambda text, label: None,
) -> Hinted:
    """Ranks the plays and the cube action. `each` hears of every hint as it comes."""
    roll = parsed("roll", roll, parse_roll) if isinstance(roll, str) else roll
    where = {"match": match, "game": game, "turn": turn, "line": line}
    loaded = load_moments(
        position, holds, where, tell, undecided=True, every_question=True, any_holds=True
    )
    replays, hinted = loaded.replays, Hinted([], [], loaded.status)
    for note in dict.fromkeys(note for replay in replays for note in jacoby_notes(replay)):
        tell(note, "note")
    # An ID has been given its pairs already, since they pick its variant.
    owner = next(iter(chosen("cube-owner", cube_owner)), None)
    what_if = WhatIf(away, crawford, cube, owner, None if replays[0].match.pasted else holds)
    with saving(store):
        for moment in (what_if.applied(with_known_pairs(one)) for one in loaded.moments):
            asked = _question(moment, roll, play, as_recorded=not (cube or owner))
            table, has_plays = asked.cube_situation, asked.roll or asked.situation.hand
            if asked.action or (scores and len(replays) == 1 and not has_plays):
                _require_cube(
                    moment, table._replace(crawford=bool(asked.action) and table.crawford)
                )
            asked = asked._replace(level=level, top=top, scores=scores, rollout=rollout, seed=seed)
            hinted.hints.append(answer(asked))
            hinted.moments.append(moment)
            each(moment, hinted.hints[-1])
    return hinted
