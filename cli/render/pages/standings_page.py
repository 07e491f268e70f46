"""The standings as a web page, which prints on one sheet for thirty players."""

from collections.abc import Iterator, Mapping

from blotbook.cli.render.pages.web import render
from blotbook.cli.render.standings import (
    CROSSTABLE_KEY,
    Report,
    audit_table,
    ranking,
    result_of,
    title_of,
)


def render_standings_page(report: Report, links: Mapping[str, str]) -> Iterator[str]:
    """`links` has the address of each transcript's page, by the transcript's place."""
    entries = report.entries
    tested = [entry for entry in entries if entry.dice and entry.tests]
    return render(
        "standings.html",
        title=report.title,
        ranking=ranking(report),
        entries=entries,
        rounds=[*map(title_of, entries[0].rounds or ())],
        key=CROSSTABLE_KEY,
        result_of=result_of,
        links=links,
        # An audit that has nothing to say is left out.
        audit=audit_table(entries) if tested else None,
        tested=len(tested),
        unusual=[entry.standing.name for entry in tested if entry.verdict == "unusual"],
    )
