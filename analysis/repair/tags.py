"""Finds the rule tag under which a faulty match is legal: its variant, setup or house rules."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from blotbook.analysis.repair.trials import reach
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.rules.power.house import HOUSE_RULES
from blotbook.analysis.rules.tags import TagReader
from blotbook.analysis.rules.variants import DICE, VARIANTS, Rules
from blotbook.notation.boards import SETUPS
from blotbook.notation.diagnostics import Diagnostic, Fix
from blotbook.notation.formats.mat_reader import VARIATIONS
from blotbook.notation.formats.registry import editing
from blotbook.notation.records import NOWHERE, Match, Tag, without_side_lines
from blotbook.notation.wording import listed

# Under the right variant or setup, a game with a typo as well still gets this much further.
_CONVINCING = 8
# A typo can pass for one of these, so it must leave fewer errors.
_FINE_POINTS = ("House", "Dice", "Stock")


class _Candidate(NamedTuple):
    tag: Tag
    # Such as "as Nackgammon", to follow "the game is legal".
    manner: str


def _candidates(faulty: MatchReplay, *, setups: bool, mistyped: bool) -> Iterator[_Candidate]:
    native, house = faulty.match.is_typed, faulty.rules.house
    unused = [name for name in faulty.rules.family.house_rules if name not in house.names]
    for added in (
        names for count in range(len(unused)) for names in combinations(unused, count + 1)
    ):
        value = ", ".join(name for name in HOUSE_RULES if name in (*house.names, *added))
        manner = f"under the house rule{'s' * (len(added) > 1)} {listed(added)}"
        yield _Candidate(Tag(NOWHERE, "House", value), manner)
    for name, variant in VARIANTS.items() if native else ():
        yield _Candidate(Tag(NOWHERE, "Variant", name), f'as {variant.title}, [Variant "{name}"]')
    # Dice allow whatever a stock of dominoes forbids, and so would explain any one typo.
    for name in DICE if native and faulty.rules.variant.pairs else ():
        if name != "dice" or not mistyped:
            yield _Candidate(Tag(NOWHERE, "Dice", name), f'with [Dice "{name}"]')
    if native and faulty.rules.discard and not mistyped:
        yield _Candidate(Tag(NOWHERE, "Stock", "return"), 'with [Stock "return"]')
    for name in (SETUPS if native else VARIATIONS) if setups else ():
        yield _Candidate(Tag(NOWHERE, "Setup", name), f"from the {name.title()} setup")


def _rules_with(faulty: MatchReplay, tagged: Match) -> Rules | None:
    reader = TagReader(Match(tagged.header))
    rules = reader.rules()._replace(jacoby=faulty.rules.jacoby)
    return rules if reader.sound and rules != faulty.rules else None


def under_other_tags(
    plain: MatchReplay, mended: MatchReplay, replay: Callable[[Match, Rules], MatchReplay]
) -> MatchReplay | None:
    """The replay under the first change of a tag that explains the first faulty game."""
    game = next((g for g in mended.games if any(d.is_error for d in g.diagnostics)), None)
    playable = MatchReferee(plain.match).playable
    if not playable and "variant" not in plain.match.tags and len(mended.errors) == 1:
        # A tag that only some variants have is no slip, if it is the Variant that is missing.
        game, faults = next(iter(mended.games), None), mended.errors
    else:
        faults = [d for d in game.diagnostics if d.is_error] if game and playable else []
    if not (game and faults):
        return None
    first = min(faults, key=lambda d: d.span)
    typos = tuple(fix for fix in first.fixes if fix.complete)
    mistyped = bool(typos) and len(mended.errors) == 1
    # Few moves fit two setups, but a game of one or two may fit another by a mere typo.
    setups = game is mended.games[0] and game.turns > 1 and not mistyped
    whole = len(without_side_lines(game.game.statements))
    stated = reach(plain.match, game.game, plain.rules) * playable
    for tag, manner in _candidates(plain, setups=setups, mistyped=mistyped):
        tagged = replace(plain.match, header=[*plain.match.header, tag])
        rules = _rules_with(plain, tagged)
        needed = whole if tag.name == "House" else min(whole, stated + _CONVINCING)
        if rules is None or stated == whole or reach(tagged, game.game, rules) < needed:
            continue
        other = replay(plain.match if playable else tagged, rules)
        other.match = plain.match
        earlier = any(d.span < first.span and d not in mended.errors for d in other.errors)
        if earlier or (len(other.errors) >= len(mended.errors) and tag.name in _FINE_POINTS):
            continue
        rivals = typos if len(mended.errors) == len(other.errors) + 1 else ()
        error = Diagnostic(
            first.code,
            first.span,
            f"{first.message}; the game is legal {manner}",
            (*_tag_fix(plain.match, tag), *rivals),
        )
        other.scenes.update(mended.scenes)
        other.diagnostics.append(error.supposing(f"the match was played {manner}"))
        other.diagnostics.sort(key=lambda diagnostic: diagnostic.span)
        for each in other.games:
            each.guessed_from = 0
        return other
    return None


def _tag_fix(match: Match, tag: Tag) -> Iterator[Fix]:
    format = editing(match)
    if not (text := format and format.tag_line(tag)):
        return
    if old := match.tags.get(tag.name.lower()):
        line, (number, start, end) = match.lines[old.span.line], old.span
        # In a header as on paper, a tag's span is that of its value.
        text = text if line[start - 1] in "[;" else tag.value
        yield Fix(number, line[: start - 1] + text + line[end - 1 :], complete=True)
    else:
        number = match.tags["variant"].span.line if "variant" in match.tags else min(match.lines)
        yield Fix(number, f"{text}\n{match.lines[number]}", complete=True)
