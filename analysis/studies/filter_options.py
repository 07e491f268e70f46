"""Makes a filter from the options of `find` and `study`, as people type them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import date
from typing import TypedDict

from blotbook.analysis.rules.variants import VARIANTS
from blotbook.analysis.running.failures import OptionError, Value, parsed
from blotbook.analysis.studies.filters import DECISIONS, MISTAKES, OWNERS, Filter
from blotbook.analysis.themes.kinds import PICKS, SCORES
from blotbook.analysis.themes.plans import PLANS, SIDES
from blotbook.notation.actions import Pair
from blotbook.notation.blot.lines import parse_hand, parse_line, parse_roll
from blotbook.notation.dates import read_date
from blotbook.notation.records import Has
from blotbook.notation.wording import counted, listed, listed_briefly

Several = str | Iterable[str]
WORDS: dict[str, Collection[str]] = {
    "kind": (*DECISIONS, *MISTAKES),
    "plan": PLANS,
    "side": SIDES,
    "score": SCORES,
    "cube-owner": OWNERS,
    "pick": PICKS,
    "variant": VARIANTS,
}


class FilterOptions(TypedDict, total=False):
    min_loss: float | None
    kind: Several
    plan: Several
    side: str | None
    away: str | None
    score: Several
    cube_owner: str | None
    roll: Several
    pick: Several
    holds: str | None
    opponent_holds: str | None
    has: str | None
    opponent_has: str | None
    since: str | date | None
    until: str | date | None
    variant: Several


def several(given: Several | None) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given or ())


def hyphenated(word: str) -> str:
    """A choice may be typed with hyphens for its spaces, so that it needs no quotes."""
    return re.sub(r"[\s_-]+", "-", word.strip().lower()).replace("centered", "centred")


def chosen(option: str, given: Several | None) -> tuple[str, ...]:
    known = {hyphenated(word): word for word in WORDS[option]}
    for word in (word for word in several(given) if hyphenated(word) not in known):
        raise OptionError(f"{word!r} is not {listed(known, 'or')}", option)
    return tuple(known[hyphenated(word)] for word in several(given))


def read_away(text: str) -> tuple[int | None, int | None]:
    """Raises `ValueError`, as the readers below do."""
    away = r"\s*(?:0*([1-9][0-9]{0,5})a?(?:-?away)?|any|\*)\s*"
    if not (found := re.fullmatch(rf"{away}(?:[-,:/ ]{away})?", text.lower())):
        raise ValueError("write the points that the player and the opponent need, as 2-4")
    ours, theirs = (int(each) if each else None for each in found.groups())
    return ours, theirs


def _day(text: str) -> date:
    if not (day := read_date(text)):
        raise ValueError("write a date as 2026-03-14")
    return day


def _pattern(text: str) -> Has:
    pattern = parse_line(text if re.match(r"(?i)\s*[wb]\s+has\b", text) else f"W has {text}")
    if not isinstance(pattern, Has) or pattern.buttons != (None, None):
        raise ValueError('write pieces as in a `has` line, such as "20(2) 13 bar(0)"')
    return pattern


def _roll(text: str) -> Pair:
    return parse_roll(text).pair


def read_filter(given: FilterOptions) -> Filter:
    def one(name: str, read: Callable[[str], Value]) -> Value | None:
        text = given.get(name.replace("-", "_"))
        return None if text is None else parsed(name, str(text), read)

    if unknown := given.keys() - FilterOptions.__annotations__.keys():
        raise TypeError(f"there is no option {listed(sorted(unknown), 'or')}")
    return Filter(
        variants=chosen("variant", given.get("variant")),
        since=one("since", _day),
        until=one("until", _day),
        kinds=chosen("kind", given.get("kind")),
        plans=chosen("plan", given.get("plan")),
        side=next(iter(chosen("side", given.get("side"))), None),
        away=one("away", read_away),
        scores=chosen("score", given.get("score")),
        cube_owner=next(iter(chosen("cube-owner", given.get("cube_owner"))), None),
        rolls=tuple(parsed("roll", text, _roll) for text in several(given.get("roll"))),
        picks=chosen("pick", given.get("pick")),
        holds=one("holds", parse_hand) or (),
        opponent_holds=one("opponent-holds", parse_hand) or (),
        has=one("has", _pattern),
        opponent_has=one("opponent-has", _pattern),
        min_loss=given.get("min_loss") or 0.0,
    )


def undated_notes(paths: list[str]) -> Iterator[str]:
    if paths:
        matches, where = (
            counted(len(paths), "match", "matches"),
            listed_briefly([*dict.fromkeys(paths)]),
        )
        yield f'left out: {matches} without a date such as [Date "2026-03-14"], in {where}'
