"""Replays a whole match. Every command consumes this replay."""

from collections.abc import Iterator
from itertools import combinations

from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.rules.rulings import HOUSE_RULES, House, listed
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.diagnostics import Fix
from blotbook.notation.records import Format, Match

# Repairs are sought in this many faulty games of a match, which bounds the time it can take.
_MENDED_GAMES = 20


def replay(match: Match, *, repair: bool = True) -> MatchReplay:
    """Checks every statement of a match. Without `repair`, errors come without searched fixes."""
    plain = _replay(match, None, repair=False)
    if not plain.errors:
        return plain
    rules = plain.rules
    if _jacoby_is_unstated(match, rules):
        other = _replay(match, rules._replace(jacoby=True), repair=False)
        if len(other.errors) < len(plain.errors):
            plain, rules = other, other.rules
    mended = _replay(match, rules, repair=True) if repair and plain.errors else plain
    if rules.variant.pieces.have_faces:
        return _under_house_rules(mended, repair=repair) or mended
    return mended


def _replay(match: Match, rules: Rules | None, *, repair: bool) -> MatchReplay:
    referee = MatchReferee(match, rules)
    budget = _MENDED_GAMES if repair else 0
    for game in match.games:
        start = referee.begin(game.heading)
        table = start.fork()
        for statement in game.statements:
            table.feed(statement)
        if table.errors and budget:
            from blotbook.analysis.repair.mending import mended_replay

            budget -= 1
            table = mended_replay(start, match, game.statements)
        referee.end(table, game)
    return referee.finish()


def _jacoby_is_unstated(match: Match, rules: Rules) -> bool:
    foreign = match.format is not Format.BLOT
    return foreign and rules.cube and not rules.length and "jacoby" not in match.tags


def _other_houses(house: House) -> Iterator[tuple[list[str], House]]:
    unused = [name for name in HOUSE_RULES if name not in house.names]
    for count in range(1, len(unused) + 1):
        for added in combinations(unused, count):
            yield list(added), House(*(name in (*house.names, *added) for name in HOUSE_RULES))


def _under_house_rules(faulty: MatchReplay, *, repair: bool) -> MatchReplay | None:
    """The replay under the fewest further house rules that make the first faulty game legal."""
    match = faulty.match
    game = next((g for g in faulty.games if any(d.is_error for d in g.diagnostics)), None)
    if game is None:
        return None
    first = min((d for d in game.diagnostics if d.is_error), key=lambda d: d.span)
    alone = Match(match.header, [game.game], match.format, match.lines)
    for added, house in _other_houses(faulty.rules.house):
        rules = faulty.rules._replace(house=house)
        if any(d.is_error for d in _replay(alone, rules, repair=False).games[0].diagnostics):
            continue
        other = _replay(match, rules, repair=repair)
        if len(other.errors) >= len(faulty.errors) or any(
            d.span < first.span for d in other.errors if d not in faulty.errors
        ):
            continue
        name = f"house rule{'s' * (len(added) > 1)} {listed(added)}"
        typos = first.fixes if len(faulty.errors) == len(other.errors) + 1 else ()
        error = first._replace(
            message=f"{first.message}; the game is legal under the {name}",
            fixes=(_house_fix(match, house), *(fix for fix in typos if fix.complete)),
            notes=(f"the replay goes on under the {name}",),
        )
        other.scenes.update(faulty.scenes)
        other.diagnostics = sorted([*other.diagnostics, error], key=lambda d: d.span)
        return other
    return None


def _house_fix(match: Match, house: House) -> Fix:
    tag = f'[House "{", ".join(house.names)}"]'
    if "house" in match.tags:
        span = match.tags["house"].span
        line = match.lines[span.line]
        return Fix(span.line, line[: span.column - 1] + tag + line[span.end - 1 :], complete=True)
    number = match.tags["variant"].span.line
    return Fix(number, f"{tag}\n{match.lines[number]}", complete=True)
