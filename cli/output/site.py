"""The folder that `standings --site` writes: the table, and the pages that it leads to."""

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
from blotbook.analysis.identity.names import name_key
from blotbook.analysis.identity.overlap import share_a_match
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.running.writing import make_folder
from blotbook.cli.output.outputs import Output
from blotbook.cli.output.receipts import Receipt, content_hash
from blotbook.cli.render.pages.page import render_page
from blotbook.cli.render.pages.player_page import render_player_page
from blotbook.cli.render.pages.standings_page import render_standings_page
from blotbook.cli.render.pages.story import tell
from blotbook.cli.render.standings import Report
from blotbook.cli.render.text import printable
from blotbook.notation.records import Tag
from blotbook.notation.wording import counted, folded, listed, listed_briefly

_INDEX = "index.html"
_LONGEST_NAME = 80


class _Page(NamedTuple):
    match: MatchSummary
    slug: str
    # The hash of its text, and that text compressed.
    content: str
    packed: bytes


def _hyphenated(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", folded(text)))[:_LONGEST_NAME]


def _slug(match: MatchSummary) -> str:
    stage = f"round {match.round}" if match.round.isdecimal() else match.round
    return _hyphenated(" ".join((stage, match.names[0], "v", match.names[1])))


def _players_page(name: str) -> str:
    """It depends on the name alone, so it never changes or passes to somebody else.

    A name that the file's cannot spell out gets a hash too. No match's page starts like this.
    """
    key = name_key(name)
    slug, digest = _hyphenated(key), sha256(key.encode(errors="replace")).hexdigest()[:12]
    return (
        f"player_{slug}.html" if slug.replace("-", " ") == key else f"player_{slug}_{digest}.html"
    )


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

    def _players_output(self, name: str) -> Output:
        """The index shows that the event is the same, though a player's matches may all be new."""
        receipt = Receipt.of(self.folder / name)
        is_ours = receipt is not None and receipt.command == self.index.command
        force = self.index.force or is_ours
        return Output(str(self.folder / name), force, self.index.command, self.index.inputs)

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
        rated = {each.standing.name: each for each in report.entries if each.history is not None}
        players = {player: _players_page(player) for player in rated}
        index = "".join(render_standings_page(report, links, players))
        # Each is checked before any is written.
        self.index.matches = matches
        self.index.require_replaceable(sha256(index.encode()).hexdigest())
        outputs = [self.index.beside(self.folder / n, [page.match]) for n, page in pages.items()]
        for output, page in zip(outputs, pages.values(), strict=True):
            output.require_replaceable(page.content)
        personal = {player: self._players_output(name) for player, name in players.items()}
        contents = {name: page.content for name, page in pages.items()}
        for output, page in zip(outputs, pages.values(), strict=True):
            output.write(zlib.decompress(page.packed).decode())
        for player, output in personal.items():
            text = "".join(render_player_page(report, rated[player], _INDEX, links, players))
            output.write(text)
            contents[players[player]] = sha256(text.encode()).hexdigest()
        self.index.write(index, self._earlier | contents)
        written = [
            self.folder / _INDEX,
            counted(len(pages), "annotated match", "annotated matches"),
        ]
        written += [counted(len(players), "player's page", "players' pages")] if players else []
        click.echo(printable(f"Wrote {listed(written)}."), err=True)
        if removed := self._remove_all_but(contents):
            click.echo(f"Removed {listed_briefly(removed)}, to which nothing leads.", err=True)
