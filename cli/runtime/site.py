"""The folder that `standings --site` writes: the table, and a page for each transcript."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from blotbook.analysis.identity.names import Aliases, Roster, official_names
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.review.decisions import ERROR, MatchReview
from blotbook.cli.render.pages.page import render_page
from blotbook.cli.render.pages.standings_page import render_standings_page
from blotbook.cli.render.pages.story import tell
from blotbook.cli.render.standings import Report
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import make_folder
from blotbook.cli.runtime.outputs import Output
from blotbook.notation.records import Tag
from blotbook.notation.wording import counted, folded

_INDEX = "index.html"
_LONGEST_NAME = 80


def _slug(match: MatchSummary) -> str:
    stage = f"round {match.round}" if match.round.isdecimal() else match.round
    words = re.findall("[a-z0-9]+", folded(" ".join((stage, match.names[0], "v", match.names[1]))))
    return "-".join(words)[:_LONGEST_NAME]


def _renamed(review: MatchReview, names: tuple[str, str]) -> MatchReview:
    match, by_tag = review.replay.match, dict(zip(("white", "black"), names, strict=True))
    header = [
        replace(each, value=by_tag.get(each.name.lower(), each.value))
        if isinstance(each, Tag)
        else each
        for each in match.header
    ]
    return review._replace(replay=replace(review.replay, match=replace(match, header=header)))


class Site:
    def __init__(
        self,
        folder: Path,
        force: bool,
        inputs: Sequence[str],
        aliases: Aliases,
        roster: Roster | None,
    ) -> None:
        make_folder(folder)
        self.aliases, self.roster = aliases, roster
        self.folder, self.index = folder, Output(str(folder / _INDEX), force, "standings", inputs)
        # By each transcript's place. Which of them count is known only at the end.
        self._pages: dict[str, tuple[str, bytes]] = {}

    def add(self, match: MatchSummary, review: MatchReview) -> None:
        if match.is_transcript:
            names = official_names(match.names, self.aliases, self.roster)
            page = "".join(render_page([tell(_renamed(review, names), 1, ERROR)], home=_INDEX))
            slug = _slug(match._replace(names=names))
            self._pages[match.place] = slug, zlib.compress(page.encode(), 1)

    def _names(self, report: Report) -> dict[str, str]:
        """The file of each transcript that the table has a result for."""
        rounds = (some for entry in report.entries for some in (entry.rounds or {}).values())
        linked = {meeting.transcript for meetings in rounds for meeting in meetings}
        names, taken = {}, Counter[str]()
        for place, (slug, _) in self._pages.items():
            if place in linked:
                taken[slug] += 1
                names[place] = f"{slug}_{taken[slug]}.html" if taken[slug] > 1 else f"{slug}.html"
        return names

    def write(self, report: Report) -> None:
        names = self._names(report)
        # Each is checked before any is written.
        outputs = [self.index.beside(self.folder / name) for name in names.values()]
        for place, output in zip(names, outputs, strict=True):
            output.write(zlib.decompress(self._pages[place][1]).decode())
        self.index.write(render_standings_page(report, names))
        pages = counted(len(names), "annotated match", "annotated matches")
        click.echo(printable(f"Wrote {self.folder / _INDEX} and {pages}."), err=True)
