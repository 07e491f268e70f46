"""The standings and the dice audit, in each output format."""

import json
from typing import Any, NamedTuple

from blotbook.analysis.batch.standings import Entry
from blotbook.analysis.tournament.dice_audit import FEWEST_ROLLS
from blotbook.analysis.tournament.rounds import Meeting
from blotbook.analysis.tournament.standings import Standing
from blotbook.cli.render.tables import Row, Section, csv_row
from blotbook.notation.wording import listed

_MOST_NAMED = 40
CROSSTABLE_KEY = "W is a win, L a loss and D a draw. The player's own points come first."
_TERMS = {
    "Rank": "by wins, then fewer losses, results among the tied, Buchholz and points difference.",
    "For and Against": "points won and lost, up to the match length, so 4-2 in a match to 3 "
    "counts as 3-2.",
    "Buchholz": "the sum of the opponents’ wins.",
    "Elo": "strength by results, so higher is better. Everyone starts at 1500, and a winner takes "
    "points from the loser.",
    "Rating": "500 times the equity that an average decision loses by the engine’s analysis, so "
    "lower is better.",
    "Luck": "how much better than average the player’s rolls were in all, where +1 is worth a "
    "single game.",
    "not counted": "matches that have no result yet, or none that is sure.",
    "with errors": "matches whose record has a fault, such as an illegal or miswritten move. It "
    "does not mean bad play.",
}


class Report(NamedTuple):
    title: str
    entries: list[Entry]
    notes: list[str]
    # For each round, the players who have no result in it.
    missing: dict[str, list[str]]
    # The rounds in order, each with its usual spelling.
    rounds: dict[str, str]

    def title_of(self, name: str) -> str:
        written = self.rounds[name]
        if written.isdecimal() or not written:
            return f"Round {written}" if written else "No round"
        is_initials = sum(map(str.isalpha, written)) <= 2 and written[0].isalpha()
        return (
            written.upper()
            if is_initials and written.islower()
            else written[0].upper() + written[1:]
        )

    @property
    def missing_lines(self) -> list[str]:
        lines = []
        for name, players in self.missing.items():
            named = players[:_MOST_NAMED]
            if len(players) > _MOST_NAMED:
                named.append(f"{len(players) - _MOST_NAMED} more")
            lines.append(f"{self.title_of(name)} has no result for {listed(named)}")
        return lines


def result_of(meeting: Meeting) -> str:
    if meeting.result not in ("win", "loss", "draw"):
        return meeting.result
    letter = meeting.result[0].upper()
    if meeting.full_score:
        return "{} {}-{}".format(letter, *meeting.full_score)
    return f"{letter} forfeit" if meeting.forfeit else letter


def _meetings(meetings: list[Meeting]) -> str:
    return "; ".join(
        f"{result_of(each)} v {each.opponent}" if each.opponent else result_of(each)
        for each in meetings
    )


def _fields(entry: Entry) -> dict[str, Any]:
    row, dice = entry.standing, entry.dice
    fields: dict[str, Any] = {"rank": row.rank, "player": row.name}
    for name in (
        *("wins", "losses", "draws", "points_for", "points_against", "buchholz"),
        *("byes", "forfeits_won", "forfeits_lost", "unfinished"),
    ):
        fields[name] = getattr(row, name)
    fields["matches_with_errors"] = row.flagged
    if entry.elo is not None:
        fields["elo"] = round(entry.elo, 2)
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


def ranking(report: Report) -> Section:
    entries = report.entries
    analysed = ["Rating", "Luck"] if entries[0].play else []
    rated = [] if entries[0].elo is None else ["Elo"]
    headers = ["Rank", "Player", "Won", "Lost", "For", "Against", "Buchholz"]
    headers += [*rated, *analysed, "Notes"]
    rows: list[Row] = []
    for entry in entries:
        row, play, elo = entry.standing, entry.play, [f"{entry.elo:.1f}"] if rated else []
        figures = ["-" if play[0] is None else f"{play[0]:.1f}", f"{play[1]:+.2f}"] if play else []
        record = (row.wins, row.losses, row.points_for, row.points_against, row.buchholz)
        rows.append([row.rank, row.name, *record, *elo, *figures, _remarks(row)])
    align = "rl" + "r" * (len(headers) - 3) + "l"
    return Section("Standings", headers, rows, align, points=report.notes + report.missing_lines)


def legend(report: Report) -> dict[str, str]:
    """What the table's columns and notes mean, for those that it has."""
    shown = ranking(report)
    words = " ".join((*shown.headers, *(str(row[-1]) for row in shown.rows)))
    return {term: meaning for term, meaning in _TERMS.items() if term.split(" and ")[0] in words}


def _crosstable(report: Report) -> Section:
    entries, headers = report.entries, ["Rank", "Player", *map(report.title_of, report.rounds)]
    rows: list[Row] = [
        [
            e.standing.rank,
            e.standing.name,
            *(_meetings(m) or "-" for m in (e.rounds or {}).values()),
        ]
        for e in entries
    ]
    return Section("Crosstable", headers, rows, "r" + "l" * (len(headers) - 1), CROSSTABLE_KEY)


def audit_table(entries: list[Entry]) -> Section:
    rows: list[Row] = [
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
    return Section("Dice audit", headers, rows, "lrrrrrl", method)


def _json_rounds(entry: Entry) -> dict[str, Any]:
    rounds = (entry.rounds or {}).items()
    met = [
        {"round": name, "opponent": each.opponent, "result": each.result, "score": each.score}
        for name, meetings in rounds
        for each in meetings
    ]
    return {} if entry.rounds is None else {"rounds": met}


def _csv_rounds(entry: Entry) -> list[str]:
    """With the points that count, as in JSON, so that they add up to the player's totals."""
    rounds = (entry.rounds or {}).values()
    return [_meetings([each._replace(full_score=each.score) for each in some]) for some in rounds]


def render_standings(report: Report, form: str) -> str:
    """CSV and JSON Lines have one row for each player, and no place for the notes."""
    entries = report.entries
    if form == "jsonl":
        return "\n".join(json.dumps(_fields(entry) | _json_rounds(entry)) for entry in entries)
    if form == "csv":
        header = [*_fields(entries[0]), *map(report.title_of, entries[0].rounds or ())]
        rows = ([*_fields(entry).values(), *_csv_rounds(entry)] for entry in entries)
        return "\n".join(map(csv_row, (header, *rows)))
    sections = [ranking(report)]
    if form == "markdown":
        key = " ".join(f"**{term}**: {meaning}" for term, meaning in legend(report).items())
        sections[0] = sections[0]._replace(below=key)
    sections += [_crosstable(report)] if entries[0].rounds else []
    sections += [audit_table(entries)] if entries[0].dice else []
    return "\n\n".join(section.text(form) for section in sections)
