"""What `blotbook check` does."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from blotbook.analysis.batch.reading import Batch, Fault, Inputs, Outcome
from blotbook.analysis.identity.disagreements import Disagreements
from blotbook.analysis.identity.matches import Matches
from blotbook.analysis.identity.summary import MatchSummary, summarize
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.running.failures import Failure, OptionError
from blotbook.notation.diagnostics import Diagnostic, Fix, UnreadableError, UnwritableError
from blotbook.notation.encoding import decode, rewritten
from blotbook.notation.sources import Source
from blotbook.notation.wording import listed_briefly

Describe = Callable[[str, Diagnostic, MatchReplay], str]
Choose = Callable[[str, Diagnostic, MatchReplay], tuple[Fix, ...] | None]


class Fixed(NamedTuple):
    path: str
    old: str
    new: str


@dataclass(repr=False)
class Checked(Outcome):
    matches: list[MatchSummary] = field(default_factory=list)
    fixed: list[Fixed] = field(default_factory=list)
    # Those of the faults that only show between records.
    between: list[Fault] = field(default_factory=list)


def pairing_note(matches: Matches) -> list[str]:
    pairs = [
        f"{matches.records[result].place} is {matches.records[transcript].place}"
        for result, transcript in sorted(matches.transcript_of.items())
    ]
    return [f"a result and its transcript are one match: {listed_briefly(pairs)}"] if pairs else []


def _fix(source: Source, guess: bool, choose: Choose | None) -> Fixed | None:
    from blotbook.analysis.fixing import repaired, the_sure_repair
    from blotbook.analysis.running.writing import unchanged, write_atomically

    chooser = the_sure_repair if guess else partial(choose, source.name) if choose else None
    try:
        parts = [*source.parts()]
        olds = [decode(part.data)[0] for part in parts]
        news = [repaired(o, part.first_line, chooser) for o, part in zip(olds, parts, strict=True)]
        if olds == news:
            return None
        texts = zip(parts, olds, news, strict=True)
        data = b"".join(p.data if old == new else rewritten(p.data, new) for p, old, new in texts)
    except UnreadableError:
        # The check that follows reports it.
        return None
    except UnwritableError as error:
        raise Failure(f"{source.name} cannot be rewritten: {error}") from error
    write_atomically(source.name, data, unchanged(source.name, b"".join(p.data for p in parts)))
    return Fixed(source.name, "".join(olds), "".join(news))


def _digest(
    describe: Describe | None, path: str, replay: MatchReplay
) -> tuple[MatchSummary, list[Fault]]:
    faults = [
        Fault(path, d, describe(path, d, replay) if describe else "") for d in replay.diagnostics
    ]
    return summarize(path, replay), faults


def check(
    inputs: Inputs,
    *,
    strict: bool = False,
    fix: bool = False,
    guess: bool = False,
    jobs: int | None = None,
    each: Callable[[Fixed | Fault | MatchSummary], object] = lambda found: None,
    describe: Describe | None = None,
    choose: Choose | None = None,
) -> Checked:
    """Replays every game, and finds what is illegal.

    `each` hears of what is found as it comes. `describe` gives a fault its text, in a worker.
    `choose` picks among the repairs that are guesses.
    """
    if guess and not fix:
        raise OptionError("--guess goes with --fix")
    batch = Batch(inputs, checked := Checked())
    for source in batch.sources if fix else ():
        try:
            if (
                source.name != "-"
                and not source.archived
                and (fixed := _fix(source, guess, choose))
            ):
                checked.fixed.append(fixed)
                each(fixed)
        except Failure as failure:
            checked.failures.append(str(failure))
    for found in batch.read_shown("Checking", partial(_digest, describe), jobs):
        summary, faults = (None, [found]) if isinstance(found, Fault) else found.digest
        checked.faults += faults
        for fault in faults:
            each(fault)
        if summary:
            checked.matches.append(summary)
            each(summary)
    matches = Matches(checked.matches)
    checked.between = [Fault(*clash) for clash in Disagreements(matches).diagnostics()]
    checked.faults += checked.between
    checked.notes += pairing_note(matches)
    checked.has_errors = any(strict or fault.diagnostic.is_error for fault in checked.faults)
    return checked
