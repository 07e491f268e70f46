"""A study of a player in words and tables, as JSON, and as positions to drill."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from blotbook.analysis.decisions import Located
from blotbook.analysis.studies.leaks import FEWEST_DECISIONS, Leak, Theme
from blotbook.analysis.studies.ratings import Rating, change, periods
from blotbook.analysis.studies.study import Study
from blotbook.analysis.transcribe import as_question
from blotbook.cli.render.figures import rounded
from blotbook.cli.render.rows import decision_json
from blotbook.cli.render.tables import Row, Section
from blotbook.cli.render.text import printable
from blotbook.notation.actions import pair_name
from blotbook.notation.blot.writer import write_blot
from blotbook.notation.records import Remark
from blotbook.notation.wording import counted, listed_briefly

FindCommand = Callable[[Study, Theme], str]
"""Gives the command that lists a player's mistakes of one theme."""

GUESSED = "The position rests on a guess at an error in the record."


def rating_text(rating: Rating) -> str:
    if rating.value is None:
        return "-"
    return f"{rating.value:.1f}" + ("" if rating.error is None else f" ± {rating.error:.1f}")


def totals_text(study: Study) -> str:
    tally = study.tally
    return (
        f"{counted(tally.decisions, 'decision')} in {counted(len(study.games), 'game')} of "
        f"{counted(study.matches, 'match', 'matches')}, with {counted(tally.errors, 'error')} and "
        f"{counted(tally.blunders, 'blunder')}, lose {tally.loss:.3f} in all."
    )


def trend_text(study: Study, *, with_paths: bool = False) -> str:
    if moved := change(study.games):
        size = f"{moved.value:+.1f} ± {moved.error:.1f} from the first date to the last"
        if len(study.variants) > 1:
            size += ", comparing each variant with itself"
        way = "Getting worse" if moved.value > 0 else "Getting better"
        text = f"{way if moved.is_clear else 'No clear trend'}: {size}."
    else:
        text = "There is no trend yet: it takes three dates, with two in one variant."
    if study.undated:
        undated = counted(len(study.undated), "match", "matches")
        where = f", in {listed_briefly([*dict.fromkeys(study.undated)])}" if with_paths else ""
        text += f' Left out: {undated} without a date such as [Date "2026-03-14"]{where}.'
    return text


def _share(loss: float, study: Study) -> str:
    total = study.rating.loss
    return f"{loss / total:.0%}" if total else "-"


def _ratings(name: str, ratings: dict[str, Rating], study: Study, below: str = "") -> Section:
    rows: list[Row] = [
        [key, rating_text(each), each.decisions, f"{each.loss:.3f}", _share(each.loss, study)]
        for key, each in ratings.items()
    ]
    headers = (name.title(), "Rating", "Decisions", "Loss", "Share")
    return Section(f"By {name}", headers, rows, "lrrrr", below)


def sections(study: Study) -> Iterator[Section]:
    """The trend comes last."""
    rows: list[Row] = [
        [kind, cost.mistakes, f"{cost.loss:.3f}", _share(cost.loss, study)]
        for kind, cost in sorted(study.kinds.items(), key=lambda item: -item[1].loss)
        if cost.loss or kind == "play"
    ]
    yield Section("By kind", ("Kind", "Mistakes", "Loss", "Share"), rows, "lrrr")
    yield _ratings("phase", study.phases, study)
    if len(study.variants) > 1:
        yield _ratings("variant", study.variants, study, "Ratings compare only within a variant.")
    if dates := {period.name: period.rating for period in periods(study.games)}:
        yield _ratings("date", dates, study)


def leak_text(leak: Leak) -> str:
    name = leak.theme.name
    return (
        f"{name[0].upper()}{name[1:]}: the rating is {rating_text(leak.rating)} over "
        f"{leak.rating.decisions} decisions, against {leak.usual:.1f} on average."
    )


def no_leak_text(study: Study) -> str:
    if study.leaks is None:
        count = study.rating.decisions
        return f"Too few decisions to name a leak: it takes {FEWEST_DECISIONS}, not {count}."
    return (
        "No game plan, kind of score or habit with the pairs loses clearly more than the average."
    )


def _rating_json(rating: Rating) -> dict[str, Any]:
    value, error = (None if each is None else round(each, 2) for each in rating[:2])
    loss = rounded(rating.loss)
    return {"rating": value, "rating_error": error, "decisions": rating.decisions, "loss": loss}


def _leak_json(leak: Leak, find: str) -> dict[str, Any]:
    named = {"leak": leak.theme.name, **dict(leak.theme.options)}
    return named | _rating_json(leak.rating) | {"average": round(leak.usual, 2), "find": find}


def study_json(study: Study, command: FindCommand) -> dict[str, Any]:
    moved, leaks = change(study.games), study.leaks
    return {
        "player": study.name,
        **_rating_json(study.rating),
        "matches": study.matches,
        "games": len(study.games),
        "errors": study.tally.errors,
        "blunders": study.tally.blunders,
        "leaks": leaks and [_leak_json(leak, command(study, leak.theme)) for leak in leaks],
        "kinds": {
            kind: {"mistakes": cost.mistakes, "loss": rounded(cost.loss)}
            for kind, cost in study.kinds.items()
        },
        "phases": {phase: _rating_json(each) for phase, each in study.phases.items()},
        "variants": {variant: _rating_json(each) for variant, each in study.variants.items()},
        "trend": [{"date": each.name} | _rating_json(each.rating) for each in periods(study.games)],
        "change": moved and round(moved.value, 2),
        "change_error": moved and round(moved.error, 2),
        "undated": len(study.undated),
        "worst": [*map(decision_json, study.worst)],
    }


def task_text(mistake: Located) -> str:
    """What the player has to decide, without a word on the answer."""
    decision, names = mistake.decision, mistake.names
    situation, name = decision.event.before, names[decision.player]
    if decision.player is not situation.player:
        return f"{names[situation.player]} doubles. What should {name} do?"
    if decision.kind == "cube":
        return f"Should {name} {'double' if situation.cube.owner is None else 'redouble'}?"
    if len(situation.hand) > 1:
        return f"Which pair should {name} play, and how?"
    return f"How should {name} play {decision.roll or pair_name(situation.hand[0])}?"


def drills_text(mistakes: Iterable[Located]) -> str:
    """Each mistake as a match of its own, with where it comes from and without its answer."""
    drills = []
    for mistake in mistakes:
        decision = mistake.decision
        drill = as_question(decision.event.before, mistake.names, decision.roll)
        source = printable(f" From {mistake.place}. {GUESSED if mistake.after_guess else ''}")
        drill.games[0].heading.remarks = (Remark(source[-1000:]),)
        drill.games[0].statements[-1].remarks = (
            Remark(f" {printable(task_text(mistake))}"[:1000]),
        )
        drills.append(drill)
    return write_blot(drills)
