"""The standings and the dice audit, in each output format."""

import json
from typing import Any, NamedTuple

from blotbook.analysis.tournament.dice_audit import FEWEST_ROLLS, SIGNIFICANCE, DiceCount
from blotbook.analysis.tournament.standings import Standing
from blotbook.cli.render.tables import csv_row, table
from blotbook.cli.render.text import markdown, printable


class Entry(NamedTuple):
    standing: Standing
    # None if there is no audit.
    dice: DiceCount | None
    # The adjusted p-values for doubles and for faces, if there were enough rolls.
    tests: tuple[float, float] | None
    # The rating and the luck, if the matches were analysed.
    play: tuple[float | None, float] | None

    @property
    def verdict(self) -> str:
        if self.tests is None:
            return "too few rolls"
        return "unusual" if min(self.tests) < SIGNIFICANCE else "nothing unusual"


def _fields(entry: Entry) -> dict[str, Any]:
    row, dice = entry.standing, entry.dice
    fields: dict[str, Any] = {"rank": row.rank, "player": row.name}
    for name in (
        *("wins", "losses", "draws", "points_for", "points_against", "buchholz"),
        *("byes", "forfeits_won", "forfeits_lost", "unfinished"),
    ):
        fields[name] = getattr(row, name)
    fields["matches_with_errors"] = row.flagged
    if entry.play:
        rating, luck = entry.play
        fields |= {"rating": None if rating is None else round(rating, 2), "luck": round(luck, 3)}
    if dice is None:
        return fields
    doubles, faces = (float(f"{p:.3g}") for p in entry.tests) if entry.tests else (None, None)
    return fields | {
        "rolls": dice.rolls,
        "doubles": dice.doubles,
        "average_die": round(dice.average, 3) if dice.rolls else None,
        "doubles_p": doubles,
        "faces_p": faces,
        "dice": entry.verdict,
    }


def _remarks(row: Standing) -> str:
    counts = {
        "drawn": row.draws,
        "bye": row.byes,
        "won by forfeit": row.forfeits_won,
        "forfeited": row.forfeits_lost,
        "not counted": row.unfinished,
        "with errors": row.flagged,
    }
    return ", ".join(f"{count} {label}" for label, count in counts.items() if count)


def _ranking(entries: list[Entry], form: str) -> str:
    analysed = ["Rating", "Luck"] if entries[0].play else []
    headers = ["Rank", "Player", "Won", "Lost", "For", "Against", "Buchholz", *analysed, "Notes"]
    rows = []
    for row, _, _, play in entries:
        figures = ["-" if play[0] is None else f"{play[0]:.1f}", f"{play[1]:+.2f}"] if play else []
        record = (row.wins, row.losses, row.points_for, row.points_against, row.buchholz)
        rows.append([row.rank, row.name, *record, *figures, _remarks(row)])
    return table(headers, rows, "rl" + "r" * (len(headers) - 3) + "l", form=form)


def _audit(entries: list[Entry], form: str) -> str:
    rows = [
        [
            entry.standing.name,
            dice.rolls,
            f"{dice.doubles / dice.rolls:.1%}" if dice.rolls else "-",
            f"{dice.average:.2f}" if dice.rolls else "-",
            *([f"{p:.3f}" for p in entry.tests] if entry.tests else "--"),
            entry.verdict,
        ]
        for entry in entries
        if (dice := entry.dice)
    ]
    headers = ("Player", "Rolls", "Doubles", "Average die", "p (doubles)", "p (faces)", "Verdict")
    tested = sum(entry.tests is not None for entry in entries)
    method = (
        "Fair dice give 16.7% doubles and average 3.50. "
        f"{FEWEST_ROLLS} rolls are needed, and those that a scribe\nmay have made up are left out. "
        f"The p-values allow for the number of players tested ({tested})."
    )
    return f"{table(headers, rows, 'lrrrrrl', form=form)}\n\n{method}"


def render_standings(entries: list[Entry], notes: list[str], form: str) -> str:
    """CSV and JSON Lines have one row for each player, and no place for the notes."""
    if form == "jsonl":
        return "\n".join(json.dumps(_fields(entry)) for entry in entries)
    if form == "csv":
        rows = [_fields(entry) for entry in entries]
        return "\n".join(csv_row(list(row)) for row in [rows[0], *(row.values() for row in rows)])
    title, escape = ("## {}", markdown) if form == "markdown" else ("{}", printable)
    blocks = [title.format("Standings"), _ranking(entries, form)]
    if notes:
        blocks.append("\n".join(f"- {escape(note)}" for note in notes))
    if entries[0].dice:
        blocks += [title.format("Dice audit"), _audit(entries, form)]
    return "\n\n".join(blocks)
