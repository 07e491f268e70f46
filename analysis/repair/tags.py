"""Finds the rule tag under which a faulty match is legal: its variant, setup or house rules."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from blotbook.analysis.repair.trials import run
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.analysis.rules.power.house import HOUSE_RULES
from blotbook.analysis.rules.tags import TagReader
from blotbook.analysis.rules.variants import VARIANTS, Rules
from blotbook.notation.boards import SETUPS
from blotbook.notation.diagnostics import Diagnostic, Fix
from blotbook.notation.formats.mat_reader import VARIATIONS
from blotbook.notation.formats.registry import editing
from blotbook.notation.records import NOWHERE, Match, Tag
from blotbook.notation.wording import listed

# Under the right variant or setup, a game with a typo as well still gets this much further.
_CONVINCING = 8


class _Candidate(NamedTuple):
    tag: Tag
    # Such as "as Nackgammon", to follow "the game is legal".
    manner: str


def _candidates(faulty: MatchReplay, *, setups: bool) -> Iterator[_Candidate]:
    native, house = faulty.match.is_native, faulty.rules.house
    unused = [name for name in faulty.rules.family.house_rules if name not in house.names]
    for added in (
        names for count in range(len(unused)) for names in combinations(unused, count + 1)
    ):
        value = ", ".join(name for name in HOUSE_RULES if name in (*house.names, *added))
        manner = f"under the house rule{'s' * (len(added) > 1)} {listed(added)}"
        yield _Candidate(Tag(NOWHERE, "House", value), manner)
    for name, variant in VARIANTS.items() if native else ():
        yield _Candidate(Tag(NOWHERE, "Variant", name), f'as {variant.title}, [Variant "{name}"]')
    for name in (SETUPS if native else VARIATIONS) if setups else ():
        yield _Candidate(Tag(NOWHERE, "Setup", name), f"from the {name.title()} setup")


def _rules_with(faulty: MatchReplay, tag: Tag) -> Rules | None:
    reader = TagReader(Match([*faulty.match.header, tag]))
    rules = reader.rules()._replace(jacoby=faulty.rules.jacoby)
    return rules if reader.sound and rules != faulty.rules else None


def _reach(match: Match, game: GameReplay, rules: Rules) -> int:
    return run(MatchReferee(match, rules).begin(game.game.heading), game.game.statements).reach


def under_other_tags(
    plain: MatchReplay, mended: MatchReplay, replay: Callable[[Rules], MatchReplay]
) -> MatchReplay | None:
    """The replay under the first change of a tag that explains the first faulty game."""
    game = next((g for g in mended.games if any(d.is_error for d in g.diagnostics)), None)
    if game is None or not MatchReferee(plain.match).playable:
        return None
    first = min((d for d in game.diagnostics if d.is_error), key=lambda d: d.span)
    typos = tuple(fix for fix in first.fixes if fix.complete)
    # Few moves fit two setups, but a game of one or two may fit another by a mere typo.
    setups = game is mended.games[0] and game.turns > 1 and not (typos and len(mended.errors) == 1)
    whole, stated = len(game.game.statements), _reach(plain.match, game, plain.rules)
    for tag, manner in _candidates(plain, setups=setups):
        rules = _rules_with(plain, tag)
        needed = whole if tag.name == "House" else min(whole, stated + _CONVINCING)
        if rules is None or stated == whole or _reach(plain.match, game, rules) < needed:
            continue
        other = replay(rules)
        earlier = any(d.span < first.span and d not in mended.errors for d in other.errors)
        if earlier or (len(other.errors) >= len(mended.errors) and tag.name == "House"):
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
        yield Fix(number, line[: start - 1] + text + line[end - 1 :], complete=True)
    else:
        number = match.tags["variant"].span.line if "variant" in match.tags else min(match.lines)
        yield Fix(number, f"{text}\n{match.lines[number]}", complete=True)
