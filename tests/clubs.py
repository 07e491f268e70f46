"""Events whose true table is known, written down as untidily as clubs write them."""

import csv
import io
import re
from collections import Counter
from random import Random
from typing import NamedTuple

from blotbook.notation import parse
from blotbook.notation.formats.registry import TEXT_FORMATS
from tests.support import random_match, replayed, run

NAMES = [
    "Ada Anchor",
    "Bo Blitz",
    "Cleo Checker",
    "Dov Double",
    "Eda Escape",
    "Finn Fan",
    "Gus Gammon",
    "Hana Hit",
    "Ivo de la Inner",
    "Jo Joker",
    "Kai Kibitz",
    "Léa Lover",
]
EVENTS = ("Spring Cup", "Spring Cup 2027", "spring cup", "The Spring Cup", "Sprng Cup")
REMARKS = ("", "", "", "won after she had lost four", "late start", "Wins, losses to check")


class Meeting(NamedTuple):
    round: int
    names: tuple[str, str]
    score: tuple[int, int]
    # None for a bye or a forfeit.
    text: str | None

    @property
    def winner(self):
        return self.names[self.score[1] > self.score[0]]


def meetings(rng):
    """Of three random draws, the one with fewest rematches. An odd field has a bye."""
    players, length = rng.sample(NAMES, rng.randint(5, 10)), rng.choice((1, 3, 3, 5))
    met = set()
    for stage in range(1, rng.randint(3, 5)):
        orders = (rng.sample(players, len(players)) for _ in range(3))
        draws = ([*zip(order[::2], [*order[1::2], "bye"], strict=False)] for order in orders)
        for names in min(draws, key=lambda draw: sum(frozenset(two) in met for two in draw)):
            met.add(frozenset(names))
            if "bye" in names or rng.random() < 0.03:
                yield Meeting(stage, names, (1, 0), None)
                continue
            tags = {"White": names[0], "Black": names[1], "Length": length}
            text = random_match(rng.random(), games=9, turns=rng.choice((2, 4, 9)), **tags)
            score = tuple(min(points, length) for points in replayed(text).score)
            yield Meeting(stage, names, score, text)


def misspelt(name, rng):
    first, *_, last = name.split()
    return rng.choice((f"{first[0]}. {last}", name[:-2] + name[-1], name.upper(), name.lower()))


def transcript(meeting, tags, rng, *, is_alone):
    """Only a match that is also recorded elsewhere is cut short, or has a name misspelt."""
    text = "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + meeting.text
    if not is_alone and rng.random() < 0.1:
        text = text[: text.rindex("Game ")] if "Game 2" in text else re.split(r". resigns", text)[0]
    if not is_alone and rng.random() < 0.04:
        name = rng.choice(meeting.names)
        text = text.replace(name, misspelt(name, rng))
    suffix = rng.choice(("blot", "mat", "sgf", "sheet"))
    return suffix, "".join(TEXT_FORMATS[suffix].write(parse(text)))


def row(meeting, stage, layout, rng):
    (white, black), score = meeting.names, [*meeting.score]
    if meeting.text and max(score) > 1 and rng.random() < 0.06:
        score[score.index(min(score))] = rng.randrange(max(score))
    if meeting.text and rng.random() < 0.5:
        white, black, score = black, white, score[::-1]
    written = "{}-{}".format(*score) if meeting.text else "" if black == "bye" else "W"
    loser = white if meeting.winner == black else black
    cells = {"white": white, "black": black, "score": written, "winner": meeting.winner}
    cells |= {"loser": loser, "round": stage, "notes": rng.choice(REMARKS)}
    cells |= {"event": rng.choice(EVENTS), "date": "14/03/2027"}
    if not meeting.text and "winner" in layout:
        cells["score"] = "" if black == "bye" else "forfeit"
    return [cells[column] for column in layout]


def write_event(seed, folder):
    """Returns each player's true wins. Every match is recorded at least once."""
    rng = Random(seed)
    played = [*meetings(rng)]
    last = played[-1].round
    stages = {n: "Final" if n == last and seed % 3 == 0 else str(n) for n in range(1, last + 1)}
    layout = rng.choice((["white", "black", "score"], ["winner", "loser", "score"]))
    layout += [c for c in ("round", "notes", "event", "date") if rng.random() < 0.6]
    has_titles = "round" not in layout and rng.random() < 0.7
    recorded, listed = rng.choice((0.2, 0.5, 0.9)), rng.choice((1, 1, 0.9, 0.6))
    rounds_given = rng.choice((1, 0.8, 0))

    table = io.StringIO()
    writer = csv.writer(table, delimiter=rng.choice(",;\t"))
    writer.writerows([[EVENTS[0]], [], layout] if rng.random() < 0.5 else [layout])
    for number, meeting in enumerate(played):
        stage = stages[meeting.round]
        if has_titles and (number == 0 or played[number - 1].round != meeting.round):
            writer.writerow([f"Round {stage}" if stage.isdecimal() else stage])
        has_transcript = meeting.text and rng.random() < recorded
        has_row = not has_transcript or rng.random() < listed
        if has_row:
            cells = row(meeting, stage if rng.random() < 0.97 else "", layout, rng)
            is_entered_twice = "bye" in meeting.names and "round" in layout and rng.random() < 0.05
            writer.writerows([cells] * (2 if is_entered_twice else 1))
        if rng.random() < 0.03:
            writer.writerow(["The tea urn is by the door"])
        for copy in range(rng.choice((1, 1, 1, 2)) if has_transcript else 0):
            tags = {"Event": rng.choice(EVENTS)} if rng.random() < 0.5 else {}
            tags |= {"Round": stage} if rng.random() < rounds_given else {}
            tags |= {"Date": "2027-03-14"} if rng.random() < 0.5 else {}
            suffix, text = transcript(meeting, tags, rng, is_alone=not has_row)
            (folder / f"{rng.randrange(10**6)}-{copy}.{suffix}").write_text(text, "utf-8")
    (folder / "results.csv").write_text(table.getvalue(), "utf-8")
    return Counter(meeting.winner.casefold() for meeting in played)


def verdict(seed, folder):
    """`right`, `flagged` or `wrong in silence`."""
    truth = write_event(seed, folder)
    done = run("standings", folder, "--format=csv", "--no-audit")
    table = csv.DictReader(io.StringIO(done.stdout))
    wins = Counter({each["player"].casefold(): int(each["wins"]) for each in table})
    if done.exit_code:
        return "flagged"
    return "right" if wins == truth else "wrong in silence"
