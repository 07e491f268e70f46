"""How soon an editor has its diagnostics after a keystroke."""

import json
import re
import statistics
import tempfile
from pathlib import Path
from random import Random

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.play.selfplay import play_match
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.notation import parse, write_blot
from tests.benchmarks.measuring import sized
from tests.neovim import NEOVIM, in_neovim

_LINES = 500
# Every other keystroke comes while the search for repairs is running.
_TYPING = """
local times = {}
for index, edit in ipairs(vim.fn.json_decode([==[%s]==])) do
  local began = vim.loop.hrtime()
  type_line(edit[1], edit[2])
  table.insert(times, (vim.loop.hrtime() - began) / 1e6)
  vim.wait(index %% 2 == 1 and 230 or 50)
end
return times"""


def _match(name):
    [match] = parse(f'[Variant "{name}"]')
    match.games += play_match(engine_for(VARIANTS[name], "fast"), match, 30, 1, 2000)
    return write_blot([match]).split("\n")[:_LINES]


def _keystrokes(lines, count):
    """Each mistypes a digit, and the next puts it right."""
    rng, turns = Random(1), [n for n, line in enumerate(lines) if re.match(r"\d+\. ", line)]
    for index in rng.sample(turns, count):
        line = lines[index]
        at = rng.choice([digit.start() for digit in re.finditer(r"\d", line)][2:])
        yield index + 1, line[:at] + rng.choice("123456789".replace(line[at], "")) + line[at + 1 :]
        yield index + 1, line


def keystrokes(options):
    if not NEOVIM:
        yield "skipped: it needs Neovim and pygls"
        return
    for name in ("backgammon", "triple-choice", "power-transfer"):
        lines = _match(name)
        edits = json.dumps([*_keystrokes(lines, sized(30, options))])
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "match.blot")).write_text("\n".join(lines), "utf-8")
            times = in_neovim(path, _TYPING % edits)
        yield (
            f"{name}, {len(lines)} lines, {len(times)} keystrokes: median "
            f"{statistics.median(times):.0f} ms, at most {max(times):.0f} ms"
        )


BENCHMARKS = (keystrokes,)
