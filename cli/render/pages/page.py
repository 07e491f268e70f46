"""The annotated match as one web page that needs no network."""

from collections.abc import Iterator
from typing import NamedTuple

from blotbook.analysis.transcribe import as_question
from blotbook.cli.render.pages.boards_page import render_boards
from blotbook.cli.render.pages.frames import frames
from blotbook.cli.render.pages.scenes import Scene, repairs_text
from blotbook.cli.render.pages.story import GameStory, MatchStory
from blotbook.cli.render.reviews import played_equity_text, players_table, stakes_text
from blotbook.cli.render.svg.layout import WIDTH
from blotbook.cli.render.tables import Section
from blotbook.notation.formats.pasted import write_blot_id
from blotbook.notation.formats.position_ids import write_xgid
from blotbook.notation.records import BLACK, Player, ToPlay, Turn
from blotbook.notation.wording import counted

_CHECKERS_IN_AN_ID = 15


class Graph(NamedTuple):
    width: int
    height: int
    step: float
    xs: list[float]
    ys: list[float]
    # The points of the curve, or nothing for a game with no graded decision.
    line: str


def _graph(game: GameStory) -> Graph:
    width, height, margin = WIDTH, 96, 6
    step = width / len(game.scenes)
    xs, ys, chance = [], [], 0.5
    for index, scene in enumerate(game.scenes):
        chance = chance if scene.white_wins is None else scene.white_wins
        xs.append(round((index + 0.5) * step, 1))
        ys.append(round(margin + (1 - chance) * (height - 2 * margin), 1))
    points = zip((0, *xs, width), (ys[0], *ys, ys[-1]), strict=True)
    line = " ".join(f"{x} {y}" for x, y in points) if game.review.decisions else ""
    return Graph(width, height, step, xs, ys, line)


class MatchGraph(NamedTuple):
    width: int
    height: int
    line: str
    # Each game, with where its stretch starts and how wide it is.
    games: list[tuple[GameStory, float, float]]


def _match_graph(story: MatchStory) -> MatchGraph | None:
    """White's chance in the match after each decision, and at its end."""
    games, replay = [game for game in story.games if game.review.decisions], story.review.replay
    if not (games and replay.rules.length):
        return None
    width, height, chances, stretches = WIDTH, 160, list[float](), []
    step = width / sum(len(game.review.decisions) for game in games)
    for game in games:
        stretches.append((game, step * len(chances), step * len(game.review.decisions)))
        for each in game.review.decisions:
            chance = each.stakes.worth(each.played.equity)
            chances.append(min(max(1 - chance if each.player is BLACK else chance, 0), 1))
    is_won = replay.winner is not None and games[-1].number == len(replay.games)
    chances.append(float(replay.winner is not BLACK) if is_won else chances[-1])
    points = (f"{n * step:.1f} {(1 - chance) * height:.1f}" for n, chance in enumerate(chances))
    return MatchGraph(width, height, " ".join(points), stretches)


def _players(story: MatchStory) -> Section:
    """A column for each player, which fits a phone."""
    headers, rows, _ = players_table(story.review)
    (_, *names), *figures = zip(headers, *rows, strict=True)
    below = "A kind of mistake shows its number, and then all that it lost."
    return Section("The players", ["", *map(str, names)], [*figures], "lrr", below)


def _ranks(story: MatchStory) -> dict[str, tuple[int, int, str]]:
    """Of each mistake: its place among its player's, their number, and the next one's anchor."""
    ranks = {}
    for worst in map(story.worst, Player):
        following = [*(mistake.scene.anchor for mistake in worst[1:]), ""]
        for place, (mistake, anchor) in enumerate(zip(worst, following, strict=False), 1):
            ranks[mistake.scene.anchor] = place, len(worst), anchor
    return ranks


def _position(scene: Scene, names: tuple[str, str]) -> str:
    """As `hint` takes it: an XGID if that can say it all, or else a BLOT ID."""
    table, turn = scene.situation, scene.drawn
    if table is None or not table.holdings.known or any(side.all_off for side in table.sides):
        return ""
    roll = turn.roll if isinstance(turn, Turn | ToPlay) and not table.hand else None
    # A record may go on from a double that it leaves unanswered.
    doubler = None if isinstance(turn, Turn) else table.doubler
    snapshot = table._replace(roll=roll, doubler=doubler).snapshot
    if snapshot and not table.hand and sum(table.sides[0].counts) == _CHECKERS_IN_AN_ID:
        return write_xgid(snapshot)
    return write_blot_id(as_question(table, names, roll, doubled=doubler is not None))


def render_page(stories: list[MatchStory], home: str = "") -> Iterator[str]:
    """`home` is a link to the standings, if there are any."""
    return render_boards(
        "page.html",
        matches=stories,
        level=stories[0].review.level,
        notes=dict.fromkeys(note for story in stories for note in story.notes),
        Player=Player,
        counted=counted,
        equity_text=played_equity_text,
        frames_of=frames,
        graph_of=_graph,
        match_graph_of=_match_graph,
        stakes_of=stakes_text,
        players_of=_players,
        ranks_of=_ranks,
        position_of=_position,
        repairs_of=repairs_text,
        home=home,
    )
