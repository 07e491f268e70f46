"""How many keys a turn takes at the prompt, and what the simplest power-transfer turn costs."""

from statistics import fmean

from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.play.landings import landed
from blotbook.analysis.play.likely import LikelyPlays
from blotbook.notation.actions import OFF, Move
from tests.benchmarks.duels import EnginePlayer, rules_of, turns
from tests.benchmarks.measuring import NEEDS_MATCHES, mean_with_error, real_matches, share, sized

_LISTED = 6


def _by_landings(table, play):
    """The keys of the shortest such line, with Enter, and with two more if it leaves a doubt."""
    moves = [each for each in table.rules.notate(table.position, play) if isinstance(each, Move)]
    ends = dict.fromkeys(move.legs[-1].to for move in moves)
    line = f"{play.roll} {' '.join('o' if end == OFF else str(end) for end in ends)}"
    fitting = [each.play.after for each in landed(table, line, [], rerolls=False)]
    assert play.after in fitting
    return len(line) + 1 + (2 if len(fitting) > 1 else 0)


def transcribing(options):
    """Over the unforced plays of real matches. A forced one takes its roll and two Enters."""
    replays = [replayed for _, replayed in real_matches(options)[-sized(30, options) :]]
    if not replays:
        yield NEEDS_MATCHES
        return
    events = [e for each in replays for game in each.games for e in game.events if e.play]
    plays = [(e.before, e.play) for e in events if [*e.before.legal_plays(e.play.roll)][1:]]
    full = [
        len(f"{play.roll} {table.play_text(play).replace('*', '')}") + 1 for table, play in plays
    ]
    short = [_by_landings(*each) for each in plays]
    yield f"{len(plays)} plays: {fmean(full):.1f} keys in full, and {fmean(short):.1f} by landings"
    likely = LikelyPlays(replays[0].rules.variant)
    for ranker in ("a rule of thumb", "the net"):
        listed = [
            play.after in [each.after for each in likely.of(table, play.roll, _LISTED)]
            for table, play in plays
        ]
        # The roll, Enter and a key. A play that is not listed is then given by its landings.
        keys = fmean(5 if found else n for found, n in zip(listed, short, strict=True))
        yield f"by {ranker}: listed {share(listed)}, {keys:.1f} keys"
        if ranker != "the net":
            Engine(replays[0].rules.variant, "fast").warm_up()
            likely.loading.start()
            likely.loading.join()


def simplest_turns(options):
    rules, fast = rules_of("power-transfer"), EnginePlayer("fast")
    simple, strict = Engine(rules.variant, "normal"), Engine(rules.variant, "normal")
    strict.game.simpler_within = 0.0
    lengths, losses = ([], []), []
    for seed in range(sized(10, options)):
        for table, play, _ in [*turns(rules, (fast, fast), 100 + seed)][5:200:8]:
            found = [engine.best(table, play.roll).candidates[0] for engine in (strict, simple)]
            losses.append(max(found[0].equity - found[1].equity, 0))
            for counts, each in zip(lengths, found, strict=True):
                counts.append(len(table.play_text(each.play).split()))
    yield (
        f"{len(losses)} turns: {fmean(lengths[1]):.1f} actions instead of {fmean(lengths[0]):.1f}, "
        f"for {mean_with_error(losses, '.4f')} a turn by the search's own figures"
    )


BENCHMARKS = (transcribing, simplest_turns)
