"""The forms of `check`'s output. Each takes files' findings as they come."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable

from click import style, unstyle

from blotbook.analysis.batch.check import Checked
from blotbook.analysis.batch.reading import Fault
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.cli.render.summaries import game_line, match_json, match_line, table_line
from blotbook.cli.render.tables import csv_row, table
from blotbook.cli.render.terminal.diagnostics import diagnostic_json, headline
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.wording import counted

Echo = Callable[[str], None]


class Report:
    def __init__(self, echo: Echo) -> None:
        self.echo = echo

    def fault(self, fault: Fault) -> None:
        self.echo(unstyle(headline(fault.path, fault.diagnostic)))

    def match(self, match: MatchSummary) -> None:
        pass

    def close(self, checked: Checked) -> None:
        for fault in checked.between:
            self.fault(fault)


class TextReport(Report):
    def __init__(self, echo: Echo, *, list_games: bool, quiet: bool) -> None:
        super().__init__(echo)
        self.list_games, self.quiet = list_games, quiet
        # The rows of a table get one line together.
        self._rows: list[MatchSummary] = []

    def _end_table(self, next_path: str | None) -> None:
        if self._rows and self._rows[0].path != next_path:
            self.echo(table_line(self._rows))
            self._rows = []

    def fault(self, fault: Fault) -> None:
        self._end_table(fault.path)
        text = fault.text or headline(fault.path, fault.diagnostic)
        self.echo(f"{text}\n" if "\n" in text else text)

    def match(self, match: MatchSummary) -> None:
        self._end_table(match.path)
        if self.quiet:
            return
        if match.is_row:
            self._rows.append(match)
        else:
            games = enumerate(match.games if self.list_games else (), 1)
            self.echo("\n".join([match_line(match), *(game_line(*g, match.names) for g in games)]))

    def _tables(self, faults: list[Fault]) -> None:
        by_file = Counter((path, diagnostic.is_error) for path, diagnostic, _ in faults)
        paths = dict.fromkeys(path for path, _ in by_file)
        rows = [(path, by_file[path, True], by_file[path, False]) for path in paths]
        self.echo("\n" + table(("File", "Errors", "Warnings"), rows, "lrr"))
        by_code = Counter((diagnostic.severity, diagnostic.code) for _, diagnostic, _ in faults)
        ranked = sorted(by_code.items(), key=lambda item: (item[0][0], -item[1], item[0]))
        codes = [(code, severity, count) for (severity, code), count in ranked]
        self.echo("\n" + table(("Code", "Severity", "Count"), codes, "llr") + "\n")

    def close(self, checked: Checked) -> None:
        self._end_table(None)
        super().close(checked)
        matches, skipped = checked.matches, len(checked.skipped)
        errors = sum(fault.diagnostic.is_error for fault in checked.faults)
        if checked.faults and max(checked.files, len(matches)) > 1:
            self._tables(checked.faults)
        read = [
            counted(checked.files, "file"),
            counted(len(matches), "match", "matches"),
            counted(sum(len(match.games) for match in matches), "game"),
            counted(sum(match.turns for match in matches), "turn"),
        ]
        verdict = counted(errors, "error") if errors else "no errors"
        if not matches and not errors:
            verdict = "nothing to read"
        verdict = style(verdict, fg="green" if matches and not errors else "red", bold=True)
        if warnings := len(checked.faults) - errors:
            verdict += f", {counted(warnings, 'warning')}"
        unrelated = f" Skipped {counted(skipped, 'unrelated file')}." if skipped else ""
        self.echo(f"Checked {', '.join(read)}: {verdict}.{unrelated}")


class JsonReport(Report):
    """It prints at the end, since a later file may show a fault in an earlier one."""

    def __init__(self, echo: Echo) -> None:
        super().__init__(echo)
        self._files: dict[str, tuple[list[Diagnostic], list[MatchSummary]]] = defaultdict(
            lambda: ([], [])
        )

    def fault(self, fault: Fault) -> None:
        self._files[fault.path][0].append(fault.diagnostic)

    def match(self, match: MatchSummary) -> None:
        self._files[match.path][1].append(match)

    def close(self, checked: Checked) -> None:
        super().close(checked)
        for path, (faults, matches) in self._files.items():
            found = {"path": path, "diagnostics": [*map(diagnostic_json, faults)]}
            self.echo(json.dumps(found | {"matches": [*map(match_json, matches)]}))


class CsvReport(Report):
    def __init__(self, echo: Echo) -> None:
        super().__init__(echo)
        echo(csv_row(("path", "line", "column", "severity", "code", "message", "fix_line", "fix")))

    def fault(self, fault: Fault) -> None:
        path, found, _ = fault
        fix = found.fixes[0][:2] if found.fixes else ("", "")
        place = (path, found.span.line, found.span.column)
        self.echo(csv_row((*place, found.severity, found.code, found.message, *fix)))
