"""Reads the rules of a match from its tags."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache

from blotbook.analysis.rules.power.house import HOUSE_RULES, House
from blotbook.analysis.rules.variants import BACKGAMMON, DICE, VARIANTS, Rules
from blotbook.notation import limits
from blotbook.notation.boards import SETUPS
from blotbook.notation.diagnostics import Code, Diagnostic, Fix
from blotbook.notation.records import Match, Tag
from blotbook.notation.wording import listed

_RULE_TAGS = (
    *("Variant", "Setup", "Dice", "Stock", "Length"),
    *("Cube", "Crawford", "Beavers", "Jacoby", "Rated", "House", "CubeLimit"),
)
_KNOWN = {name.lower(): name for name in (*_RULE_TAGS, "White", "Black", "Result")}
# Free tags that are spelled much like a known one, but mean what they say.
_FREE = re.compile(r"date|site|rating|unrated|(white|black).{3,}|.*(clock|time).*")
_SWITCH = {"on": True, "off": False, "yes": True, "no": False}
_LENGTH = re.compile(r"([0-9]{1,9})(?:[\s-]*(?:points?|pts?)\.?(?: match)?)?|money(?: \w+)?", re.I)


def _letters(value: str) -> str:
    """A value without its spacing, and a variant without the rest of its title."""
    letters = re.sub(r"[\W_]", "", value)
    return re.sub(r"^dice(?=power)|((?<=choice)|(?<=transfer)|^(?=.*race))backgammon", "", letters)


@lru_cache(256)
def _misspelling_of(name: str) -> str | None:
    """The known tag that an unknown one resembles."""
    if name in _KNOWN or _FREE.fullmatch(name):
        return None
    return next((_KNOWN[close] for close in get_close_matches(name, _KNOWN, 1, 0.75)), None)


def rule_tags(rules: Rules) -> dict[str, str]:
    """The tags that select these rules, without those that go without saying."""
    variant, money = rules.variant, not rules.length
    usual_cube = not (variant.betting_cube and rules.length)
    tags = {
        "Variant": variant.name,
        "Setup": rules.setup not in ("standard", variant.own_setup) and rules.setup,
        "Dice": rules.dominoes and rules.dice,
        "Stock": rules.discard and "discard",
        "Length": str(rules.length),
        "Cube": rules.cube != usual_cube and ("on" if rules.cube else "off"),
        "Crawford": rules.length > 1 and not rules.crawford and "off",
        "Jacoby": rules.jacoby and "on",
        "Beavers": money and not rules.beavers and "off",
        "CubeLimit": rules.cube_limit != limits.CUBE_VALUE and str(rules.cube_limit),
        "House": ", ".join(rules.house.names),
    }
    return {name: value for name, value in tags.items() if value}


class TagReader:
    """After `rules()`, `sound` says whether the games can be replayed under them."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.tags = match.tags
        self.diagnostics: list[Diagnostic] = []
        self.sound = True
        # The tidy values of tags that are spelled another way.
        self.tidied: dict[str, str] = {}

    def rules(self) -> Rules:
        if self.match.is_typed:
            self._report_similar_names()
        variant = VARIANTS[self._choice("variant", VARIANTS, BACKGAMMON.name)]
        length = self._length()
        setup = self._choice("setup", SETUPS, "")
        dice = self._choice("dice", DICE, "dice")
        house = self._house()
        if self.sound:
            if variant.own_setup and setup:
                self._conflict("setup", f"{variant.title} has no other setups")
            if dice != "dice" and not variant.pairs:
                self._conflict("dice", "only the choice variants are played with dominoes")
            if set(house.names) - set(variant.family.house_rules):
                self._conflict("house", "house rules belong to power-transfer")
        discard = self._choice("stock", ("return", "discard"), "return") == "discard"
        cube = self._switch("cube", default=not (variant.betting_cube and length))
        rated = self._switch("rated", default=False) and variant.betting_cube
        jacoby = self._switch("jacoby", default=False)
        if discard and dice == "dice":
            self._ignored("stock", "only dominoes are drawn from a stock")
        if cube and rated:
            self._ignored("cube", "a rated game is played without the cube")
        if jacoby and length:
            self._ignored("jacoby", "only money sessions have the Jacoby rule")
        limit = self._cube_limit()
        cube = cube and not rated and limit > 1
        return Rules(
            variant,
            variant.own_setup or setup or "standard",
            dice,
            discard=discard and dice != "dice",
            length=length,
            cube=cube,
            crawford=self._switch("crawford", default=True) and length > 1,
            jacoby=jacoby and cube and not length,
            beavers=self._switch("beavers", default=True) and not length,
            house=house,
            cube_limit=limit,
        )

    def _written(self, name: str) -> str:
        return self.tags[name].value.strip() if name in self.tags else ""

    def _mended(self, tag: Tag, old: str, new: str | None) -> tuple[Fix, ...]:
        line = self.match.lines.get(tag.span.line, "")
        return (Fix(tag.span.line, line.replace(old, new, 1)),) if new and old in line else ()

    def _report_similar_names(self) -> None:
        for name, tag in self.tags.items():
            if meant := _misspelling_of(name):
                message = f"{tag.name} is kept as free text: was {meant} meant?"
                fixes = self._mended(tag, tag.name, meant)
                self.diagnostics.append(Diagnostic(Code.SIMILAR_TAG, tag.span, message, fixes))

    def _conflict(self, name: str, message: str, fixes: tuple[Fix, ...] = ()) -> None:
        span = self.tags[name].span
        self.diagnostics.append(Diagnostic(Code.BAD_TAG, span, message, fixes, sure_repair=fixes))
        self.sound = False

    def _ignored(self, name: str, reason: str) -> None:
        if name in self.tags and self.match.is_typed:
            message = f"this tag has no effect: {reason}"
            self.diagnostics.append(Diagnostic(Code.IGNORED_TAG, self.tags[name].span, message))

    def _respell(self, name: str, written: str, meant: str) -> None:
        self.tidied[name] = self.tidied.get(name, self._written(name)).replace(written, meant, 1)

    def _one_of(self, name: str, written: str, values: Collection[str]) -> str | None:
        """The value that is written, or else the one that was evidently meant."""
        value = written.lower()
        if value in values:
            return value
        if meant := next((each for each in values if _letters(each) == _letters(value)), None):
            self._respell(name, written, meant)
            return meant
        tag, sound = self.tags[name], self.sound
        close = next(iter(get_close_matches(value[:40], list(values), 1, 0.8)), None)
        message = f'{tag.name} cannot be "{written[:40]}": use {listed(values, "or")}'
        self._conflict(name, message, self._mended(tag, written, close))
        if close:
            self.diagnostics[-1] = self.diagnostics[-1].supposing(f'"{close}" was meant')
        self.sound = sound and close is not None
        return close

    def _choice(self, name: str, values: Collection[str], default: str) -> str:
        written = self._written(name)
        return (written and self._one_of(name, written, values)) or default

    def _switch(self, name: str, *, default: bool) -> bool:
        return _SWITCH[self._choice(name, _SWITCH, "on" if default else "off")]

    def _length(self) -> int:
        written = self._written("length") or "0"
        if (found := _LENGTH.fullmatch(written)) and int(found[1] or 0) <= limits.MATCH_LENGTH:
            if found[1] != written:
                self._respell("length", written, found[1] or "0")
            return int(found[1] or 0)
        message = f"Length is the points needed to win, up to {limits.MATCH_LENGTH}, or 0 for money"
        self._conflict("length", message)
        return 0

    def _cube_limit(self) -> int:
        written = self._written("cubelimit").lower()
        if re.fullmatch(r"[0-9]{1,40}", written):
            return min(int(written) or limits.CUBE_VALUE, limits.CUBE_VALUE)
        if written not in ("", "none", "off", "unlimited"):
            message = "this tag has no effect: the limit is a value of the cube, such as 64"
            span = self.tags["cubelimit"].span
            self.diagnostics.append(Diagnostic(Code.IGNORED_TAG, span, message))
        return limits.CUBE_VALUE

    def _house(self) -> House:
        written = (name.strip() for name in self._written("house").split(","))
        names = [name for name in written if name.lower() not in ("", "none")]
        return House.of(
            [self._one_of("house", name, HOUSE_RULES) for name in dict.fromkeys(names[:9])]
        )
