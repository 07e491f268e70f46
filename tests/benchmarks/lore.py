"""What the engine knows of the choice variants that a player can use."""

from collections import Counter, defaultdict
from functools import partial
from random import Random
from statistics import fmean, median

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.rules.dealing import deal_hands, deal_opening
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.running.workers import in_order
from blotbook.analysis.themes.prospects import has_contact
from blotbook.notation.actions import pair_name
from blotbook.notation.records import WHITE, Call, CubeAction
from tests.benchmarks.duels import EnginePlayer, own_game, rules_of, turns
from tests.benchmarks.measuring import mean_with_error, share, sized

CHOICES = ("single-choice", "double-choice", "triple-choice")
HANDS = (
    *("65 64 21", "65 53 42", "65 61 31", "65 62 43", "64 63 41"),
    *("64 54 32", "66 54 31", "66 52 21", "55 63 42", "44 65 51"),
)


def _best(table):
    return engine_for(table.rules.variant, "normal").rank(table).candidates[0]


def _start(variant, seed):
    """The starter's wins, and those of a player who is given the first turn by a coin."""
    table = deal_opening(rules_of(variant), Random(seed))
    wins, with_lesser_hand = (
        _best(each).chances.win for each in (table, table.seen_by(table.player.opponent))
    )
    return 100 * wins, 50 * (wins + with_lesser_hand)


def starting(options):
    for variant in CHOICES:
        deals = list(in_order(partial(_start, variant), range(sized(300, options)), options.jobs))
        by_rule, by_coin = (mean_with_error(each, ".1f") for each in zip(*deals, strict=True))
        yield f"{variant}: the starter wins {by_rule}%, and by a coin {by_coin}%"


def _pairs_in_game(seed):
    """Each pair in the mover's hand in an open game: its phase, its worth, and if it was played."""
    rules, player, rows = rules_of("triple-choice"), EnginePlayer("fast"), []
    engine = player.engine(rules.variant)
    for table, play, _ in turns(rules, (player, player), seed):
        if 0.15 < engine.best(table).candidates[0].chances.win < 0.85:
            for (holder, pair), worth in engine.pair_values(table).items():
                if holder is table.player:
                    rows.append((pair, has_contact(table.position), worth, pair == play.roll.pair))
    return rows


def pairs(options):
    found = defaultdict(list)
    for game in in_order(_pairs_in_game, range(sized(300, options)), options.jobs):
        for pair, contact, worth, played in game:
            found[pair, contact].append((100 * worth, played))
    for pair in sorted({pair for pair, _ in found}, reverse=True):
        phases = (
            f"{name}: {mean_with_error((w for w, _ in rows), '+.1f')}, "
            f"played {fmean(played for _, played in rows):.0%} of {len(rows)}"
            for name, contact in (("contact", True), ("race", False))
            if len(rows := found[pair, contact]) > 1
        )
        yield f"{pair_name(pair)} {'; '.join(phases)}"


def _opening(hand, seed):
    rules, rng = rules_of("triple-choice", cube=True), Random(seed)
    while True:
        theirs = " ".join(map(pair_name, deal_hands(rules, rng).hands[WHITE]))
        try:
            table = Situation.opening(rules, (hand, theirs))
        except ValueError:
            continue
        if table.player is WHITE:
            best = _best(table)
            return f"{best.play.roll}: {table.play_text(best.play)}", best.chances.win


def openings(options):
    for hand in HANDS:
        found = list(in_order(partial(_opening, hand), range(sized(100, options)), options.jobs))
        plays = Counter(play for play, _ in found).most_common(2)
        listed = "; ".join(f"{play} in {count / len(found):.0%}" for play, count in plays)
        yield f"{hand} wins {fmean(win for _, win in found):.0%}: {listed}"


def _first_double(variant, seed):
    events = own_game(variant, "normal", seed).games[0].events
    for event in events:
        if isinstance(event.statement, CubeAction) and event.statement.call is Call.DOUBLES:
            engine = engine_for(event.before.rules.variant, "normal")
            advice = engine.cube(event.before)
            return event.turn, advice, engine.take_point(event.before, advice.chances, advice.take)
    return None


def doubling(options):
    for variant in ("backgammon", *CHOICES):
        games = in_order(partial(_first_double, variant), range(sized(150, options)), options.jobs)
        numbers, advice, points = zip(*filter(None, games), strict=True)
        yield (
            f"{variant}, {len(advice)} first doubles: median turn {median(numbers):.0f}, "
            f"wins {median(each.chances.win for each in advice):.0%}, "
            f"take point {median(points):.0%}; "
            f"passed {share(each.answer == 'pass' for each in advice)}"
        )


BENCHMARKS = (starting, pairs, openings, doubling)
