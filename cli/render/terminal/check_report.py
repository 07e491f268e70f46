"""The forms of `check`'s output. Each takes files' findings as they come."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from click import style, unstyle

from blotbook.analysis.identity.summary import MatchSummary
from blotbook.cli.render.summaries import game_line, match_json, match_line, table_line
from blotbook.cli.render.tables import csv_row, table
from blotbook.cli.render.terminal.diagnostics import diagnostic_json, headline
from blotbook.notation.diagnostics import Diagnostic, Severity
from blotbook.notation.wording import counted

Echo = Callable[[str], None]


class Finding(NamedTuple):
    diagnostic: Diagnostic
    # The diagnostic as text, rendered where its replay was still at hand.
    text: str


class Report:
    def __init__(self, echo: Echo) -> None:
        self.echo = echo
        # The file that the next findings are in.
        self.path = ""
        self.by_file: dict[str, Counter[Severity]] = {}
        self.by_code: Counter[tuple[Severity, str]] = Counter()

    def count(self, severity: Severity) -> int:
        return sum(counts[severity] for counts in self.by_file.values())

    def finding(self, finding: Finding) -> None:
        diagnostic = finding.diagnostic
        self.by_file.setdefault(self.path, Counter())[diagnostic.severity] += 1
        self.by_code[diagnostic.severity, diagnostic.code] += 1

    def match(self, match: MatchSummary) -> None:
        pass

    def end_of_part(self) -> None:
        """After a file, or a stretch of a long one."""

    def close(self, files: int, skipped: int) -> None:
        pass


class TextReport(Report):
    def __init__(self, echo: Echo, *, list_games: bool, quiet: bool) -> None:
        super().__init__(echo)
        self.list_games, self.quiet = list_games, quiet
        self.matches = self.games = self.turns = 0
        self._rows: list[MatchSummary] = []

    def finding(self, finding: Finding) -> None:
        super().finding(finding)
        self.echo(f"{finding.text}\n" if "\n" in finding.text else finding.text)

    def match(self, match: MatchSummary) -> None:
        self.matches += 1
        self.games += len(match.games)
        self.turns += match.turns
        if self.quiet:
            return
        if match.is_row:
            self._rows.append(match)
        else:
            games = enumerate(match.games if self.list_games else (), 1)
            self.echo("\n".join([match_line(match), *(game_line(*g, match.names) for g in games)]))

    def end_of_part(self) -> None:
        if self._rows:
            self.echo(table_line(self._rows))
            self._rows = []

    def close(self, files: int, skipped: int) -> None:
        errors, warnings = self.count(Severity.ERROR), self.count(Severity.WARNING)
        if self.by_file and max(files, self.matches) > 1:
            rows = [(p, c[Severity.ERROR], c[Severity.WARNING]) for p, c in self.by_file.items()]
            self.echo("\n" + table(("File", "Errors", "Warnings"), rows, "lrr"))
            ranked = sorted(self.by_code.items(), key=lambda item: (item[0][0], -item[1], item[0]))
            codes = [(code, severity, count) for (severity, code), count in ranked]
            self.echo("\n" + table(("Code", "Severity", "Count"), codes, "llr") + "\n")
        read = [
            counted(files, "file"),
            counted(self.matches, "match", "matches"),
            counted(self.games, "game"),
            counted(self.turns, "turn"),
        ]
        verdict = counted(errors, "error") if errors else "no errors"
        if not self.matches and not errors:
            verdict = "nothing to read"
        verdict = style(verdict, fg="green" if self.matches and not errors else "red", bold=True)
        if warnings:
            verdict += f", {counted(warnings, 'warning')}"
        unrelated = f" Skipped {counted(skipped, 'unrelated file')}." if skipped else ""
        self.echo(f"Checked {', '.join(read)}: {verdict}.{unrelated}")


class ConciseReport(Report):
    def finding(self, finding: Finding) -> None:
        super().finding(finding)
        self.echo(unstyle(headline(self.path, finding.diagnostic)))


class JsonReport(Report):
    """It prints at the end, since a later file may show a fault in an earlier one."""

    def __init__(self, echo: Echo) -> None:
        super().__init__(echo)
        # Each file's diagnostics and matches as text, which is far smaller than their objects.
        self.files: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))

    def finding(self, finding: Finding) -> None:
        super().finding(finding)
        self.files[self.path][0].append(json.dumps(diagnostic_json(finding.diagnostic)))

    def match(self, match: MatchSummary) -> None:
        self.files[self.path][1].append(json.dumps(match_json(match)))

    def close(self, files: int, skipped: int) -> None:
        for name, found in self.files.items():
            path, (diagnostics, matches) = json.dumps(name), map(", ".join, found)
            self.echo(f'{{"path": {path}, "diagnostics": [{diagnostics}], "matches": [{matches}]}}')


class CsvReport(Report):
    def __init__(self, echo: Echo) -> None:
        super().__init__(echo)
        echo(csv_row(("path", "line", "column", "severity", "code", "message", "fix_line", "fix")))

    def finding(self, finding: Finding) -> None:
        super().finding(finding)
        fault = finding.diagnostic
        fix = fault.fixes[0][:2] if fault.fixes else ("", "")
        place = (self.path, fault.span.line, fault.span.column)
        self.echo(csv_row((*place, fault.severity, fault.code, fault.message, *fix)))
