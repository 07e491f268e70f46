"""Runs `blotbook play`, and uses its board as a page does or as a person does."""

import json
import re
import subprocess
import sys
from html import unescape
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

_opened = build_opener(ProxyHandler({})).open
FORM = {"variant": "backgammon", "mode": "two-players", "level": "casual", "length": "0"}


class Server:
    def __init__(self, *arguments, command="play", cwd=None):
        words = [
            sys.executable,
            "-m",
            "blotbook.cli",
            command,
            "--no-browser",
            *map(str, arguments),
        ]
        self.process = subprocess.Popen(words, cwd=cwd, stdout=subprocess.PIPE, text=True)
        self.said = ""
        while not (found := re.search(r"http://\S+", self.said)):
            line = self.process.stdout.readline()
            assert line, self.said
            self.said += line
        self.link = found[0]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.kill()

    def view(self, after=None):
        return json.load(_opened(self.link + ("view" if after is None else f"view?after={after}")))

    def act(self, form):
        return json.load(_opened(self.link + "act", urlencode(form).encode()))


class Page:
    """Knows only what a page is sent. `board` is a `Server`, or an `App` with no server."""

    def __init__(self, board):
        self.board, self.view = board, board.view()

    def __call__(self, act, value="", **fields):
        self.view = self.board.act(
            {"act": act, "value": value, "step": self.view["step"], **fields}
        )
        return self.view["done"]

    def start(self, **fields):
        assert self("start", **FORM | fields), self.text("news")
        return self

    def text(self, *regions):
        html = " ".join(self.view["regions"].get(region, "") for region in regions)
        return " ".join(unescape(re.sub("<.*?>", " ", html)).split())

    def buttons(self, *regions):
        html = "".join(
            self.view["regions"].get(region, "") for region in regions or self.view["regions"]
        )
        return [unescape(name) for name in re.findall(r'id="do-(.*?)"', html)]

    def targets(self, kind):
        return re.findall(
            rf'class="target {kind}" data-point="(.*?)"', self.view["regions"]["board"]
        )

    def do(self, script):
        """Buttons by name, and a move as its two ends, such as `8/5`."""
        for word in script.split():
            for act, value in (
                [("point", end) for end in word.split("/")] if "/" in word else [(word, "")]
            ):
                assert self(act, value), (word, self.text("prompt", "news"))
        return self

    def whim(self, rng):
        """One action of somebody who points at random, but wants the game to end."""
        main, choices, landings = (
            self.buttons("main"),
            self.buttons("choices"),
            self.targets("lands"),
        )
        is_whole = "Confirm the" in self.text("prompt") or "to pass" in self.text("prompt")
        if ways := [name for name in choices if name.startswith("way")]:
            return rng.choice(ways), ""
        if landings:
            points = [end for end in landings if end not in "ab"]
            return "point", rng.choice(points if points and rng.random() < 0.8 else landings)
        if self.targets("held"):
            return "release", ""
        if is_whole and "confirm" in main:
            return "confirm", ""
        if "enter the" in self.text("prompt").lower():
            return rng.choice([name for name in choices if name.startswith("die")]), ""
        if (sources := self.targets("source")) and "take back" not in self.text("prompt"):
            return "point", rng.choice(sources)
        usual = [name for name in (*choices, *main) if name not in ("doubles", "drops", "confirm")]
        return ("back" if "back" in main else rng.choice(usual)), ""
