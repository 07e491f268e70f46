"""What `check --fix` and `standings` make of a whole line that is lost, misplaced or wrong."""

import re
from collections import Counter
from functools import partial
from random import Random

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.fixing import repaired, the_sure_repair
from blotbook.analysis.identity.names import Aliases
from blotbook.analysis.identity.summary import summarize
from blotbook.analysis.play.selfplay import play_match
from blotbook.analysis.referee import replay
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.analysis.running.workers import in_order
from blotbook.analysis.tournament.event import Played, Tournament
from blotbook.notation import parse, write_blot
from tests.benchmarks.measuring import sized


def _where(lines, pattern, rng):
    found = [index for index, line in enumerate(lines) if re.match(pattern, line)]
    return rng.choice(found) if found else None


def _swap(lines, rng):
    turns = [
        i for i in range(len(lines) - 2) if lines[i][:1].isdigit() and lines[i + 2][:1].isdigit()
    ]
    at = rng.choice([i for i in turns if lines[i + 1][:1].isdigit()])
    lines[at], lines[at + 2] = lines[at + 2], lines[at]


def _lose_line(lines, rng):
    del lines[_where(lines, r"\d", rng)]


def _lose_cube(lines, rng):
    if at := _where(lines, ". doubles", rng):
        del lines[at : at + 2]


def _wrong_winner(lines, rng):
    at = _where(lines, ". wins", rng)
    lines[at] = {"W": "B", "B": "W"}[lines[at][0]] + lines[at][1:]


SLIPS = {
    "two turns swapped": (_swap, "swapped"),
    "a turn missing": (_lose_line, "missing"),
    "the cube lines missing": (_lose_cube, "missing"),
    "the wrong winner": (_wrong_winner, "contradicts"),
}


def _history(text):
    return re.sub(r"(?m)^(# was.*\n|\d+\. )|\*", "", text)


def _winner(text):
    event = Tournament([Played(summarize("", replay(next(parse(text)))))], Aliases(), None)
    return next((row.name for row in event.standings.ranked() if row.wins), None)


def _planted(numbered, seed):
    name = list(VARIANTS)[seed % 4]
    [match] = parse(f'[White "A"]\n[Black "B"]\n[Variant "{name}"]\n[Length "3"]')
    match.games += play_match(engine_for(VARIANTS[name], "fast"), match, 9, seed, 2000)
    original = write_blot([match])
    found = Counter()
    for slip, (plant, word) in SLIPS.items():
        lines = original.split("\n")
        plant(lines, Random(seed))
        text = "\n".join(lines if numbered else (re.sub(r"^\d+\. ", "", line) for line in lines))
        diagnostics = [d for d in replay(next(parse(text))).diagnostics if d.code != "unfinished"]
        if _history(text) == _history(original):
            continue
        guessed = _history(repaired(text, 1, the_sure_repair))
        facts = {
            "files": True,
            "reported": bool(diagnostics),
            "named": any(word in " ".join((d.message, *d.notes)) for d in diagnostics[:1]),
            "rewritten by --fix": _history(repaired(text, 1, None)) != _history(text),
            "restored by --guess": guessed == _history(original),
            "guessed wrongly": guessed not in (_history(original), _history(text)),
            "the wrong winner counted": _winner(text) not in (None, _winner(original)),
        }
        found.update({(slip, fact): int(holds) for fact, holds in facts.items()})
    return found


def slips(options):
    for numbered in (True, False):
        total = Counter()
        for found in in_order(partial(_planted, numbered), range(sized(48, options)), options.jobs):
            total.update(found)
        for slip in SLIPS:
            counts = ", ".join(f"{n} {fact}" for (kind, fact), n in total.items() if kind == slip)
            yield f"{slip}, {'with' if numbered else 'without'} turn numbers: {counts}"


BENCHMARKS = (slips,)
