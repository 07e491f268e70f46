"""The folder that `standings --site` writes: the table, and a page for each transcript."""

import re
import zlib
from collections.abc import Container, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import click

from blotbook.analysis.decisions import ERROR, MatchReview
from blotbook.analysis.identity.overlap import share_a_match
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.running.writing import make_folder
from blotbook.cli.output.outputs import Output
from blotbook.cli.output.receipts import Receipt, content_hash
from blotbook.cli.render.pages.page import render_page
from blotbook.cli.render.pages.standings_page import render_standings_page
from blotbook.cli.render.pages.story import tell
from blotbook.cli.render.standings import Report
from blotbook.cli.render.text import printable
from blotbook.notation.records import Tag
from blotbook.notation.wording import counted, folded, listed_briefly

_INDEX = "index.html"
_LONGEST_NAME = 80


class _Page(NamedTuple):
    match: MatchSummary
    slug: str
    # The hash of its text, and that text compressed.
    content: str
    packed: bytes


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
    def __init__(self, folder: Path, force: bool, inputs: Sequence[str]) -> None:
        make_folder(folder)
        self.folder, self.index = folder, Output(str(folder / _INDEX), force, "standings", inputs)
        earlier = Receipt.of(folder / _INDEX)
        # Every page that the site has had. A name is never given to another match.
        self._earlier = earlier.pages if earlier else {}
        # By each transcript's place. Which of them count is known only at the end.
        self._pages: dict[str, _Page] = {}

    def add(self, match: MatchSummary, review: MatchReview) -> None:
        if match.is_transcript:
            page = "".join(
                render_page([tell(_renamed(review, match.names), 1, ERROR)], home=_INDEX)
            )
            slug, data = _slug(match), page.encode()
            content = sha256(data).hexdigest()
            self._pages[match.place] = _Page(match, slug, content, zlib.compress(data, 1))

    def _was_page_of(self, name: str, match: MatchSummary) -> bool:
        receipt = Receipt.of_content(self._earlier[name])
        return receipt is not None and share_a_match(receipt.matches, [match])

    def _name(self, page: _Page, taken: Container[str]) -> str:
        names = chain([f"{page.slug}.html"], (f"{page.slug}_{n}.html" for n in count(2)))
        free = (name for name in names if name not in taken)
        return next(n for n in free if n not in self._earlier or self._was_page_of(n, page.match))

    def _linked(self, report: Report) -> dict[str, _Page]:
        """By its file's name, the page of each transcript that the table has a result for."""
        rounds = (some for entry in report.entries for some in (entry.rounds or {}).values())
        linked = {meeting.transcript for meetings in rounds for meeting in meetings}
        pages: dict[str, _Page] = {}
        for place, page in self._pages.items():
            if place in linked:
                pages[self._name(page, pages)] = page
        return pages

    def _remove_all_but(self, kept: Container[str]) -> list[str]:
        """Only pages that are still as this site wrote them."""
        removed = []
        for name, content in self._earlier.items():
            path = self.folder / name
            if name not in kept and path.is_file() and content_hash(path) == content:
                path.unlink()
                removed.append(name)
        return sorted(removed)

    def write(self, report: Report, matches: list[MatchSummary]) -> None:
        pages = self._linked(report)
        links = {page.match.place: name for name, page in pages.items()}
        index = "".join(render_standings_page(report, links))
        # Each is checked before any is written.
        self.index.matches = matches
        self.index.require_replaceable(sha256(index.encode()).hexdigest())
        outputs = [self.index.beside(self.folder / n, [page.match]) for n, page in pages.items()]
        for output, page in zip(outputs, pages.values(), strict=True):
            output.require_replaceable(page.content)
        for output, page in zip(outputs, pages.values(), strict=True):
            output.write(zlib.decompress(page.packed).decode())
        self.index.write(index, self._earlier | {n: page.content for n, page in pages.items()})
        written = counted(len(pages), "annotated match", "annotated matches")
        click.echo(printable(f"Wrote {self.folder / _INDEX} and {written}."), err=True)
        if removed := self._remove_all_but(pages):
            click.echo(f"Removed {listed_briefly(removed)}, to which no result leads.", err=True)
