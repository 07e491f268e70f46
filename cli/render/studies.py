"""A study of a player in words and tables, as JSON, and as positions to drill."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from blotbook.analysis.decisions import BLUNDER, ERROR, Located
from blotbook.analysis.drills.questions import Question, merged
from blotbook.analysis.reasons.wording import verdict
from blotbook.analysis.studies.leaks import LEAK, SUSPECTED, UNSURE, Weakness
from blotbook.analysis.studies.ratings import Rating, Sample, change, periods
from blotbook.analysis.studies.study import Study
from blotbook.analysis.themes.plans import PLAYING
from blotbook.analysis.transcribe import as_question
from blotbook.cli.render.drills import GUESSED, task_text
from blotbook.cli.render.figures import rounded
from blotbook.cli.render.rows import decision_json
from blotbook.cli.render.tables import Row, Section
from blotbook.cli.render.text import printable
from blotbook.notation.blot.writer import write_blot
from blotbook.notation.records import Remark
from blotbook.notation.wording import counted, listed, listed_briefly

Command = Callable[[str, Study, Weakness], str]
"""Gives the `find` or the `drill` command for a player's mistakes of one theme."""

_SURENESS = {
    LEAK: "This is a leak: the excess is very unlikely to be chance.",
    SUSPECTED: "The excess stands out, but among so many themes one may do so by chance.",
    UNSURE: "The excess may be chance.",
}


def rating_text(rating: Rating) -> str:
    if rating.value is None:
        return "-"
    return f"{rating.value:.1f}" + ("" if rating.error is None else f" ± {rating.error:.1f}")


def totals_text(study: Study) -> str:
    tally = study.tally
    return (
        f"{counted(tally.decisions, 'unforced decision')} in {counted(len(study.games), 'game')} "
        f"of {counted(study.matches, 'match', 'matches')} "
        f"{'loses' if tally.decisions == 1 else 'lose'} {tally.loss:.3f} in all, with "
        f"{counted(tally.errors + tally.blunders, 'mistake')}: {counted(tally.errors, 'error')} "
        f"and {counted(tally.blunders, 'blunder')}."
    )


def worst_title(study: Study) -> str:
    shown, made = len(study.worst), study.tally.errors + study.tally.blunders
    if shown == made:
        return "The one mistake" if made == 1 else f"All {made} mistakes"
    if study.wanted.needs_a_loss:
        return f"The worst mistakes that fit the filters: {shown} of {made:,}"
    return f"The worst mistakes: {shown} of {made:,}"


def trend_text(games: list[Sample]) -> str:
    """For the games of one variant."""
    if not (moved := change(games)):
        return "There is no trend yet: it takes three dates."
    way = "Getting worse" if moved.value > 0 else "Getting better"
    return (
        f"{way if moved.is_clear else 'No clear trend'}: along a fitted line, the rating moves by "
        f"{moved.value:+.1f} ± {moved.error:.1f} from the first date to the last."
    )


def undated_text(study: Study, *, with_paths: bool = False) -> str:
    if not study.undated:
        return ""
    undated = counted(len(study.undated), "match", "matches")
    where = f", in {listed_briefly([*dict.fromkeys(study.undated)])}" if with_paths else ""
    return f'Left out of the trend: {undated} without a date such as [Date "2026-03-14"]{where}.'


def _share(loss: float, study: Study) -> str:
    total = study.rating.loss
    return f"{loss / total:.0%}" if total else "-"


def _ratings(
    title: str, name: str, ratings: dict[str, Rating], study: Study, below: str = ""
) -> Section:
    rows: list[Row] = [
        [key, rating_text(each), each.decisions, f"{each.loss:.3f}", _share(each.loss, study)]
        for key, each in ratings.items()
    ]
    return Section(title, (name, "Rating", "Decisions", "Loss", "Share"), rows, "lrrrr", below)


def sections(study: Study) -> Iterator[Section]:
    rows: list[Row] = [
        [kind, cost.mistakes, f"{cost.loss:.3f}", _share(cost.loss, study)]
        for kind, cost in sorted(study.kinds.items(), key=lambda item: -item[1].loss)
        if cost.loss or kind == "play"
    ]
    counting = (
        f"A mistake surely loses {ERROR} or more, and is a blunder from {BLUNDER}. It counts once, "
        "under the kind that cost most. Loss takes in smaller and doubtful losses too, and Share "
        "is the part of the whole loss."
    )
    yield Section("By kind", ("Kind", "Mistakes", "Loss", "Share"), rows, "lrrr", counting)
    plans = {plan: each for plan, each in study.plans.items() if each.decisions or each.loss}
    yield _ratings("By game plan", "Plan", plans, study, "A plan counts whichever side had it.")
    if len(study.variants) > 1:
        caution = "Ratings compare only within a variant."
        yield _ratings("By variant", "Variant", study.variants, study, caution)


def trends(study: Study) -> Iterator[tuple[Section, list[Sample]]]:
    """Each variant that has dates, with its games. They are not equally hard, so none is joined."""
    for variant, games in study.by_variant.items():
        if dates := {period.name: period.rating for period in periods(games)}:
            title = f"By date, in {variant}" if len(study.variants) > 1 else "By date"
            yield _ratings(title, "Date", dates, study, trend_text(games)), games


def theme_title(weakness: Weakness) -> str:
    name, direction = weakness.name, weakness.direction
    if weakness.filters.get("side") == PLAYING:
        name += " (as the side that plays it)"
    return f"{name[0].upper()}{name[1:]}" + (f", mostly {direction}" if direction else "")


def theme_text(weakness: Weakness, study: Study) -> str:
    """What it costs, and how sure that is."""
    rating, usual = weakness.rating, f"{weakness.usual:.1f}"
    usual = f"an even share of the usual, {usual}" if weakness.theme.part else f"the usual {usual}"
    if len(study.variants) > 1:
        usual += " in the same variants"
    cost = (
        f"It costs {rating.loss:.3f} over {counted(rating.decisions, 'decision')}: a rating of "
        f"{rating_text(rating)}, against {usual}."
    )
    if weakness.overlaps:
        cost += " Most of that excess comes from the themes above."
    if round(weakness.gain, 3):
        gain = f"Mending it would gain an estimated {weakness.gain:.3f}."
        return f"{cost} {gain} {_SURENESS[weakness.sureness]}"
    return f"{cost} There is no sign of {'more' if weakness.overlaps else 'much'} to gain."


def example_text(example: Located) -> str:
    decision, names = example.decision, example.names
    text = f"For example, at {example.place}, {names[decision.player]} chose {decision.played}."
    text += f" {verdict(decision, names)}" + (f" {GUESSED}" if example.after_guess else "")
    return text if decision.is_mistake else f"{text} The theme has no sure mistake to drill yet."


def leaks_text(study: Study) -> str:
    """What the three themes leave unsaid."""
    if not study.themes:
        return "No decision loses anything, so there is nothing to work on."
    if study.leaks is None:
        return "There are too few decisions to call any theme a leak."
    if others := [leak.name for leak in study.leaks if leak not in study.themes]:
        return f"Besides these three, there is a leak in {listed(others)}."
    return "" if study.leaks else "No theme is clearly a leak."


def _rating_json(rating: Rating) -> dict[str, Any]:
    value, error = (None if each is None else round(each, 2) for each in rating[:2])
    loss = rounded(rating.loss)
    return {"rating": value, "rating_error": error, "decisions": rating.decisions, "loss": loss}


def _theme_json(weakness: Weakness, study: Study, command: Command) -> dict[str, Any]:
    return {
        "theme": weakness.name,
        "direction": weakness.direction,
        **_rating_json(weakness.rating),
        "average": round(weakness.usual, 2),
        "gain": rounded(weakness.gain),
        "sureness": weakness.sureness,
        "filters": weakness.filters,
        "find": command("find", study, weakness),
        "drill": command("drill", study, weakness),
        "example": decision_json(weakness.example),
    }


def _change_json(games: list[Sample]) -> dict[str, Any]:
    moved = change(games)
    return {
        "change": moved and round(moved.value, 2),
        "change_error": moved and round(moved.error, 2),
    }


def study_json(study: Study, command: Command) -> dict[str, Any]:
    leaks, variants = study.leaks, study.by_variant.items()
    return {
        "player": study.name,
        **_rating_json(study.rating),
        "matches": study.matches,
        "games": len(study.games),
        "errors": study.tally.errors,
        "blunders": study.tally.blunders,
        "leaks": leaks
        and [
            {"leak": leak.name} | leak.filters | _theme_json(leak, study, command) for leak in leaks
        ],
        "kinds": {
            kind: {"mistakes": cost.mistakes, "loss": rounded(cost.loss)}
            for kind, cost in study.kinds.items()
        },
        "phases": {plan: _rating_json(each) for plan, each in study.plans.items()},
        "variants": {
            name: _rating_json(Rating.of(games)) | _change_json(games) for name, games in variants
        },
        "trend": sorted(
            (
                {"date": each.name, "variant": name} | _rating_json(each.rating)
                for name, games in variants
                for each in periods(games)
            ),
            key=lambda row: str(row["date"]),
        ),
        **_change_json(study.games),
        "undated": len(study.undated),
        "worst": [*map(decision_json, study.worst)],
        "themes": [_theme_json(each, study, command) for each in study.themes],
    }


def drills_text(mistakes: Iterable[Located]) -> str:
    """Each question once, as a match of its own, with its places and without its answer."""
    drills = []
    for question in merged(map(Question.of, mistakes)).values():
        kind, table, roll, names, _, same = question
        drill = as_question(table, names, roll, doubled=kind == "take")
        sources = (f" From {each.place}. {GUESSED if each.after_guess else ''}" for each in same)
        drill.games[0].heading.remarks = tuple(
            Remark(printable(each)[-1000:]) for each in dict.fromkeys(sources)
        )
        drill.games[0].statements[-1].remarks = (
            Remark(f" {printable(task_text(question))}"[:1000]),
        )
        drills.append(drill)
    return write_blot(drills)
