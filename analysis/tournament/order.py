"""The order in which an event's rounds were played."""

import re
from collections.abc import Collection, Mapping
from datetime import date
from enum import IntEnum, auto
from typing import NamedTuple

from blotbook.analysis.identity.round_names import STAGES, round_name
from blotbook.analysis.tournament.knockout import Field, is_knockout, order_by_results
from blotbook.notation.dates import read_date
from blotbook.notation.wording import folded

_EARLY = re.compile(
    r"\b(prelim|quali|play-?in\b|voo?rr[uo]nde|group|gruppe|groep|grupo|girone|pool|poule)|^q\d*$"
)
_ASIDE = re.compile(r"\b(cons\b|consol|troo?st|plate|last chance|loser)")
_LATE = re.compile(r"\b(grand|super|gran|gro(ss|t)es?)[- ]?fina")
_PART = re.compile(r"(.+?)\W*(?:leg|game|match)?\W*(?:\d\d?|\b[a-h])\)?")
_NUMBERS = (
    *("one|first", "two|second", "three|third", "four|fourth", "five|fifth"),
    *("six|sixth", "seven|seventh", "eight|eighth", "nine|ninth", "ten|tenth"),
)
_BY_PLAYERS = {str(2**n): round_name(f"last {2**n}") for n in range(2, 9)} | {"2": "final"}
# A knock-out of 4,096 has this many rounds.
_MOST_REORDERED = 12


class Phase(IntEnum):
    QUALIFYING = auto()
    NUMBERED = auto()
    # Its name does not say when it is played.
    OTHER = auto()
    STAGE = auto()
    GRAND_FINAL = auto()
    NO_ROUND = auto()


class Slot(NamedTuple):
    """Where a round's name puts it."""

    phase: Phase
    # Its place among `STAGES`, if it is one of those.
    stage: int = 0
    # It is for only a part of the field, as a group or a consolation is.
    is_aside: bool = False


def _stage_in(name: str) -> str | None:
    """Also of `QF 1` and `Plate final`."""
    words = (part[1] if (part := _PART.fullmatch(name)) else name).split()
    endings = (round_name(" ".join(words[at:])) for at in range(min(len(words), 4)))
    return next((each for each in (name, *endings) if each in STAGES), None)


def _slot(name: str) -> Slot:
    plain = folded(name)
    if not name or name.isdecimal():
        return Slot(Phase.NUMBERED if name else Phase.NO_ROUND)
    if _EARLY.search(plain) or _LATE.search(plain):
        return Slot(Phase.QUALIFYING if _EARLY.search(plain) else Phase.GRAND_FINAL, is_aside=True)
    stage = _stage_in(name)
    is_aside = stage == "third place" or bool(_ASIDE.search(plain))
    if stage:
        return Slot(Phase.STAGE, [*STAGES].index(stage), is_aside)
    return Slot(Phase.OTHER, 0, is_aside)


def slots_of(fields: Mapping[str, Field]) -> dict[str, Slot]:
    """`R16` is the last 16 if the numbered rounds count down the players who are left."""
    numbered = [name for name in fields if name.isdecimal()]
    slots = {name: _slot(name) for name in fields}
    # Beside larger numbers, round 1 is a preliminary.
    left = sorted((n for n in numbered if n in _BY_PLAYERS), key=int, reverse=True)
    if left and int(left[0]) >= 8 and {*numbered} <= {*left, "1"}:
        fits = all(len(fields[name].players) <= int(name) for name in left)
        stages = (n for n in fields if slots[n].phase is Phase.STAGE and not slots[n].is_aside)
        later = [fields[name] for name in (*left, *sorted(stages, key=slots.__getitem__)[:1])]
        if fits and len(later) > 1 and is_knockout(later):
            slots |= {name: _slot(_BY_PLAYERS[name]) for name in left}
    return slots


def _series(name: str) -> tuple[str, list[tuple[int, str]]]:
    """`Week 10` is of the same series as `Week 9`, and comes after it. A date is of none."""
    if re.search(r"\d[-./]\d", name):
        return name, []
    for number, words in enumerate(_NUMBERS, 1):
        name = re.sub(rf"\b({words})\b", str(number), name)
    name = re.sub(r"\b[a-z]$", lambda letter: str(ord(letter[0])), name)
    numbers = [digits.lstrip("0") for digits in re.findall(r"\d+", name)]
    stem = re.sub(r"\d+[^\W\d]{0,3}\b|\d+", "", name)
    return stem, [(len(digits), digits) for digits in numbers]


def in_order(
    fields: Mapping[str, Field], slots: Mapping[str, Slot], days: Mapping[str, Collection[date]]
) -> list[str]:
    """By their names, or else by their dates or a knock-out's results, or else as they came."""
    others = [name for name in fields if slots[name].phase is Phase.OTHER]
    days = {**days, **{name: [day] for name in others if (day := read_date(name))}}
    are_dated = all(days.get(name) for name in others)
    came: dict[str, int] = {}

    def key(name: str) -> tuple[object, ...]:
        slot, (stem, numbers) = slots[name], _series(name)
        day = min(days[name]) if are_dated and slot.phase is Phase.OTHER else date.min
        # A consolation starts after the main event, and has its final before the main one.
        is_later = slot.is_aside == (slot.phase is Phase.OTHER)
        return slot[:2], day, is_later, came.setdefault(stem, len(came)), numbers

    names = sorted(filter(None, fields), key=key)
    if others and len(names) <= _MOST_REORDERED:
        found = order_by_results({name: fields[name] for name in names})
        named = [name for name in names if name not in others or _series(name)[1]]
        firsts = [min(days[name]) for name in found if days.get(name)]
        agrees = named == [name for name in found if name in named] and firsts == sorted(firsts)
        shrinks = len(fields[found[-1]].players) < max(len(fields[n].players) for n in found)
        if agrees and shrinks and is_knockout([fields[name] for name in found]):
            names = found
    return [*names, ""] if "" in fields else names
