"""Whether rollouts bear out the marks that `normal` gives to weaker players in power-transfer."""

from functools import partial
from itertools import islice
from random import Random
from statistics import fmean

from blotbook.analysis.decisions import ERROR
from blotbook.analysis.engine.advice import NO_LOSS
from blotbook.analysis.engine.cube import CENTRED, US, slot
from blotbook.analysis.play.opponents import SKILLS
from blotbook.analysis.play.selfplay import turn_of
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.grades import grade_play
from blotbook.analysis.rules.position import POINTS
from blotbook.analysis.running.workers import in_order
from blotbook.notation.actions import Charge
from tests.benchmarks.duels import EnginePlayer, rules_of, turns
from tests.benchmarks.measuring import mean_with_error, share, sized
from tests.benchmarks.opponents import opponent_play
from tests.benchmarks.power_rollouts import rolled, until_known

NORMAL = EnginePlayer("normal")
BEGINNER, CASUAL, CLUB = (partial(opponent_play, skill) for skill in SKILLS["power-transfer"])
# A button keeps its worth until it is used, so a charge needs a longer rollout.
_TURNS, _TURNS_FOR_A_CHARGE = 12, 40
_MOST_BATCHES, _KNOWN_WITHIN = 16, 0.015


def _with_a_charge(situation, roll, rng):
    """A casual player's turn and one more button, on any stack."""
    play, rules = CASUAL(situation, roll, rng), situation.rules
    point = rng.choice([point for point in POINTS if play.after.them.counts[25 - point]] or [1])
    charge = Charge(rng.choice(("high", "low", "even", "odd")), point)
    ruling = rules.judge(
        situation.position, roll, (*rules.notate(situation.position, play), charge)
    )
    return play if ruling.foul else play._replace(steps=(*play.steps, charge), after=ruling.after)


def marked(seed):
    """One marked turn of a game between weaker players. Every other game has the cube."""
    rules, rng = rules_of("power-transfer", cube=bool(seed % 2)), Random(seed)
    player = _with_a_charge if seed % 7 == 0 else (BEGINNER, CASUAL, CLUB)[seed % 3]
    game = [*islice(turns(rules, (BEGINNER, CASUAL), seed), 2, rng.randrange(40, 200))]
    for situation, own, _ in rng.sample(game, min(len(game), 40)):
        play = player(situation, own.roll, rng)
        event = Event(turn_of(situation, play, None), situation, 1, play)
        decision, _ = grade_play(NORMAL.engine(rules.variant), event)
        if decision.mark:
            return decision
    return None


def is_charge(decision):
    return decision.parts["charge"] >= max(ERROR, decision.loss / 3)


def _is_told(loss):
    return loss.error < _KNOWN_WITHIN or abs(loss.mean - NO_LOSS) > 3 * loss.error


def rolled_loss(decision, is_known=_is_told, most=_MOST_BATCHES):
    table, game = decision.event.before, NORMAL.engine(decision.event.before.rules.variant).game
    afters = [
        game.after(table, play) for play in (decision.best.play_in(table), decision.event.play)
    ]
    length = _TURNS_FOR_A_CHARGE if is_charge(decision) else _TURNS

    def batch(seed):
        # Either side has the last turn as often as the other.
        best, played = (rolled(table, after, US, length + seed % 2, seed) for after in afters)
        return [(best - played)[slot(0, CENTRED)]]

    return until_known(batch, is_known, most)[0]


def _judged(seed):
    decision = marked(seed)
    return decision and (decision, rolled_loss(decision))


def _summary(title, pairs):
    if len(pairs) < 2:
        return f"{title}: {len(pairs)}"
    within = (abs(decision.loss - true.mean) <= decision.error for decision, true in pairs)
    return (
        f"{title}: {share(true.mean < NO_LOSS for _, true in pairs)} of {len(pairs)} are false; "
        f"they lose {mean_with_error((true.mean for _, true in pairs), '.3f')}, and were charged "
        f"{fmean(decision.loss for decision, _ in pairs):.3f}; {share(within)} are within one "
        f"error; {sum(abs(true.mean - NO_LOSS) < 2 * true.error for _, true in pairs)} are too "
        f"close for their rollouts, whose mean error is {fmean(t.error for _, t in pairs):.3f}"
    )


def power_marks(options):
    first = 0 if options.tuning else 393_000
    seeds = range(first, first + sized(220, options))
    pairs = [*filter(None, (_judged(seeds[0]), *in_order(_judged, seeds[1:], options.jobs)))]
    yield _summary("? and ??", [pair for pair in pairs if pair[0].is_mistake])
    yield _summary("?!", [pair for pair in pairs if not pair[0].is_mistake])
    yield _summary("charges", [pair for pair in pairs if is_charge(pair[0])])
    yield _summary("all", pairs)


BENCHMARKS = (power_marks,)
