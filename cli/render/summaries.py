"""Says what was read: matches, games, turns, results and repairs."""

from typing import Any, Protocol

from blotbook.analysis.identity.summary import GameSummary, MatchSummary
from blotbook.analysis.rules.scoring import Result
from blotbook.cli.render.text import printable
from blotbook.notation.diagnostics import Diagnostic, Fix
from blotbook.notation.wording import counted, listed

_SHOWN_LINES = 6


class Ended(Protocol):
    @property
    def result(self) -> Result | None: ...
    @property
    def disputed(self) -> bool: ...
    @property
    def deadlocked(self) -> bool: ...


def result_text(game: Ended, names: tuple[str, str]) -> str:
    if game.deadlocked:
        return "nobody scores (deadlock)"
    if (result := game.result) is None:
        return "the winner is disputed" if game.disputed else "unfinished"
    manner = f" ({result.manner})" if result.manner else ""
    return f"{names[result.winner]} wins {result.points}{manner}"


def outcome_text(match: MatchSummary, dash: str = "-") -> str:
    white, black = match.names
    outcome = f"{white} {match.score[0]}{dash}{match.score[1]} {black}"
    if match.victor is not None and not match.has_score:
        winner, loser = match.names[match.victor], match.names[match.victor.opponent]
        outcome = f"{loser} forfeits to {winner}" if match.walkover else f"{winner} beats {loser}"
        outcome = f"{winner} has a bye" if match.is_bye else outcome
    if match.disputed:
        outcome += ", winner disputed"
    if match.result_is_guess:
        outcome += ", by a guess"
    return outcome


def match_line(match: MatchSummary) -> str:
    line = f"{match.path}: {outcome_text(match)}"
    if match.games or match.has_score or match.victor is None:
        played = f"{counted(len(match.games), 'game')}, {counted(match.turns, 'turn')}"
        line += f"; {match.description}; {played}"
    return printable(line)


def table_line(rows: list[MatchSummary]) -> str:
    if len(rows) == 1:
        return match_line(rows[0])
    players = {row.keys[player] for row in rows for player, _ in row.named_players}
    results = sum(row.victor is not None or row.has_score for row in rows)
    line = f"{rows[0].path}: {counted(results, 'result')} among {counted(len(players), 'player')}"
    if results < len(rows):
        line += f", and {counted(len(rows) - results, 'row')} without one"
    return printable(line)


def game_line(number: int, game: GameSummary, names: tuple[str, str]) -> str:
    unchecked = f", {game.unchecked} unchecked" if game.unchecked else ""
    turns = counted(game.turns, "turn")
    return printable(f"  game {number}: {result_text(game, names)}, {turns}{unchecked}")


def match_json(match: MatchSummary) -> dict[str, Any]:
    return {
        "white": match.names[0],
        "black": match.names[1],
        "variant": match.variant,
        "length": match.length,
        "score": list(match.score),
        "games": [
            {
                "winner": game.result.winner.letter if game.result else None,
                "points": game.result.points if game.result else 0,
                "turns": game.turns,
            }
            | ({"deadlocked": True} if game.deadlocked else {})
            for game in match.games
        ],
    } | {key: True for key in ("disputed", "result_is_guess") if getattr(match, key)}


def repair_text(fault: Diagnostic, repair: tuple[Fix, ...]) -> tuple[str, str]:
    """The lines that a repair changes, and how."""
    if len(repair) > 1:
        lines: list[object] = [fix.line for fix in repair]
        if len(lines) > _SHOWN_LINES:
            lines[_SHOWN_LINES - 1 :] = [f"{len(lines) - _SHOWN_LINES + 1} more"]
        return f"lines {listed(lines)}", f"({fault.together_does})"
    line, text, *_ = repair[0]
    if "\n" in text:
        return f"line {line}", f"(add above it) {text.partition(chr(10))[0]}"
    return f"line {line}", text.strip() or "(delete it)"
