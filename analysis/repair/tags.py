"""Finds the rule tag under which a faulty match is legal: its variant, setup or house rules."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from math import ceil
from typing import NamedTuple

from blotbook.analysis.repair.edits import TYPO
from blotbook.analysis.repair.explanations import UNCHECKED, UNEXPLAINED
from blotbook.analysis.replay.match import MatchReferee, reach
from blotbook.analysis.replay.results import Event, GameReplay, MatchReplay
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.rulings import Ruling
from blotbook.analysis.rules.tags import TagReader
from blotbook.analysis.rules.variants import DICE, VARIANTS, Rules
from blotbook.notation.boards import SETUPS
from blotbook.notation.diagnostics import Diagnostic, Fix
from blotbook.notation.formats.mat_reader import VARIATIONS
from blotbook.notation.formats.registry import editing
from blotbook.notation.records import NOWHERE, Match, Tag, Turn, without_side_lines
from blotbook.notation.wording import listed

# Another tag must finish the game, or replay this many more statements before a typo.
_CONVINCING = 8
# A wrong tag is a little likelier than a typo, unless many typos could pass for it.
_WRONG_TAG, _LENIENT_TAG = 0.9 * TYPO, 1.4 * TYPO


def _cost(replay: MatchReplay) -> float:
    errors = sum(TYPO if error.repairs else UNEXPLAINED for error in replay.errors)
    return errors + UNCHECKED * sum(game.unchecked for game in replay.games)


class OtherTag(NamedTuple):
    tag: Tag
    # Such as "as Nackgammon", to follow "the game is legal".
    manner: str
    # What to replay, and the error that the tag explains.
    match: Match
    rules: Rules
    error: Diagnostic

    def cost(self, tagged: MatchReplay) -> float:
        """The cost of the tag and of the errors left under it. A lenient tag costs more."""
        tag, rest = self.tag, _cost(tagged)
        is_lenient = tag.name == "Setup" or tag.value in ("dice", "return")
        return rest + (_LENIENT_TAG if is_lenient or (rest and tag.name == "House") else _WRONG_TAG)

    def rival_slips(self, tagged: MatchReplay) -> int:
        """No explanation with more slips than this could be likelier."""
        return ceil(self.cost(tagged) / TYPO)

    def reported(self, mended: MatchReplay, tagged: MatchReplay) -> MatchReplay | None:
        """The replay under the tag with one error for it, if that is likelier than the other."""
        first, cost = self.error, self.cost(tagged)
        if cost >= _cost(mended):
            return None
        if any(error.span < first.span and error not in mended.errors for error in tagged.errors):
            return None
        tagged.match, rivals = mended.match, tuple[Fix, ...]()
        fixes = tuple(_tag_fix(mended.match, self.tag))
        if _cost(mended) < cost + TYPO:
            rivals = next((error.fixes for error in mended.errors if error.span == first.span), ())
        message = f"{first.message}; the game is legal {self.manner}"
        error = Diagnostic(first.code, first.span, message, fixes + rivals)
        error = error._replace(sure_repair=() if rivals else fixes)
        tagged.scenes.update(mended.scenes)
        tagged.add(error.supposing(f"the match was played {self.manner}"))
        for game in tagged.games:
            game.guessed_from = 0
        return tagged


def _rulings(scene: Event) -> Iterator[tuple[tuple[str, ...], Ruling]]:
    """The ruling on a faulty turn under each set of extra house rules, the empty set first."""
    turn, rules = scene.statement, scene.before.rules
    if not (isinstance(turn, Turn) and rules.family.house_rules):
        return
    unused = [name for name in rules.family.house_rules if name not in rules.house.names]
    for count in range(len(unused) + 1):
        for added in combinations(unused, count):
            house = House.of([*rules.house.names, *added])
            yield added, rules.family.judge(scene.before.position, turn.roll, turn.actions, house)


def house_rules_allowing(scene: Event) -> tuple[str, ...]:
    """The fewest house rules that would make an illegal play legal."""
    return next((added for added, ruling in _rulings(scene) if not ruling.foul), ())


def _under(names: tuple[str, ...]) -> str:
    return f"under the house rule{'s' if names[1:] else ''} {listed(names)}"


def name_house_rules(replay: MatchReplay) -> None:
    """Adds to each error's message the house rules, if any, that would allow its line."""
    for game in replay.games:
        for index, error in enumerate(game.diagnostics):
            scene = replay.scenes.get(error.span) if error.is_error else None
            if scene and (names := house_rules_allowing(scene)):
                message = f"{error.message}; this line is legal {_under(names)}"
                game.diagnostics[index] = named = error._replace(message=message)
                replay.diagnostics[replay.diagnostics.index(error)] = named


def _candidates(
    faulty: MatchReplay, game: GameReplay, error: Diagnostic
) -> Iterator[tuple[Tag, str]]:
    native, house = faulty.match.is_typed, faulty.rules.house
    scene = faulty.scenes.get(error.span)
    fouls = [(added, str(ruling.foul)) for added, ruling in _rulings(scene)] if scene else []
    # A house rule can only help if it changes the ruling on the faulty turn.
    for added in (added for added, foul in fouls if foul != fouls[0][1]):
        yield (
            Tag(NOWHERE, "House", ", ".join(House.of([*house.names, *added]).names)),
            _under(added),
        )
    if native:
        for name, variant in VARIANTS.items():
            yield Tag(NOWHERE, "Variant", name), f'as {variant.title}, [Variant "{name}"]'
        if faulty.rules.variant.pairs:
            for name in DICE:
                yield Tag(NOWHERE, "Dice", name), f'with [Dice "{name}"]'
        if faulty.rules.discard:
            yield Tag(NOWHERE, "Stock", "return"), 'with [Stock "return"]'
    # A single move may fit another setup by chance.
    if game is faulty.games[0] and game.turns > 1:
        for name in SETUPS if native else VARIATIONS:
            yield Tag(NOWHERE, "Setup", name), f"from the {name.title()} setup"


def _first_fault(faulty: MatchReplay, *, playable: bool) -> tuple[GameReplay, Diagnostic] | None:
    if playable:
        faults = ((game, d) for game in faulty.games for d in game.diagnostics if d.is_error)
        return min(faults, key=lambda fault: fault[1].span, default=None)
    # A tag is refused, as Dice is in plain backgammon. A missing Variant would explain that.
    if faulty.games and "variant" not in faulty.match.tags and len(faulty.errors) == 1:
        return faulty.games[0], faulty.errors[0]
    return None


def likeliest_tag(faulty: MatchReplay) -> OtherTag | None:
    """The change of one tag under which the first faulty game gets furthest, if far enough."""
    match, playable = faulty.match, MatchReferee(faulty.match).playable
    if not (fault := _first_fault(faulty, playable=playable)):
        return None
    game, error = fault
    whole = len(without_side_lines(game.game.statements))
    stated = reach(match, game.game, faulty.rules) if playable else 0
    best, furthest = None, max(min(whole - 1, stated + _CONVINCING - 1), stated)
    for tag, manner in _candidates(faulty, game, error):
        tagged = replace(match, header=[*match.header, tag])
        reader = TagReader(Match(tagged.header))
        rules = reader.rules()._replace(jacoby=faulty.rules.jacoby)
        if furthest == whole or not reader.sound or rules == faulty.rules:
            continue
        if (reached := reach(tagged, game.game, rules)) > furthest:
            best = OtherTag(tag, manner, match if playable else tagged, rules, error)
            furthest = reached
    return best


def _tag_fix(match: Match, tag: Tag) -> Iterator[Fix]:
    format = editing(match)
    if not (text := format and format.tag_line(tag)):
        return
    if old := match.tags.get(tag.name.lower()):
        line, (number, start, end) = match.lines[old.span.line], old.span
        # In a header as on paper, a tag's span is that of its value.
        text = text if line[start - 1] in "[;" else tag.value
        yield Fix(number, line[: start - 1] + text + line[end - 1 :])
    else:
        number = match.tags["variant"].span.line if "variant" in match.tags else min(match.lines)
        yield Fix(number, f"{text}\n{match.lines[number]}")
