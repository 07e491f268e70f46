"""How soon the board is usable, and how soon it answers a click, in headless Chromium."""

import os
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median, quantiles
from unittest.mock import patch

from tests.benchmarks.measuring import sized
from tests.boards import Page, Server
from tests.browser import CHROMIUM, Browser

# From the release of the button until the page has drawn the answer to that very click.
_STOPWATCH = """(() => {
    const usual = fetch;
    let began;
    window.waits = [];
    addEventListener("pointerup", () => (began = performance.now()), true);
    window.fetch = async (path, options) => {
        const response = await usual(path, options), read = response.json.bind(response);
        if (path === "act") response.json = async () => {
            const view = await read();
            setTimeout(() => (document.body.offsetHeight, waits.push(performance.now() - began)));
            return view;
        };
        return response;
    };
})()"""


def _clicks(tab, server, count):
    page, rng = Page(server), Random(7)
    tab(_STOPWATCH)
    while (done := tab("waits.length")) < count:
        page.view = server.view()
        buttons = page.buttons("main", "choices")
        if tab("!!$('.showing')"):
            tab.press("x")
        elif tab("document.body.dataset.version") != str(page.view["version"]):
            continue
        elif buttons or "compiling" in page.text("news"):
            # While the engine compiles, its turn does not come to an end.
            act, value = page.whim(rng) if buttons else ("undo", "")
            act = "anyway" if act == "heed" else act
            if act == "release":
                page(act)
            elif act == "point" or act in page.buttons():
                tab.click(f'[id="at-{value}"]' if act == "point" else f'[id="do-{act}"]')
                tab.until(f"waits.length > {done}")
    return tab("waits")


def _sitting(tab, folder, count, **form):
    began = time.perf_counter()
    with Server("--seed=5", cwd=folder) as server:
        tab.open(server.link).until("$('#do-start')")
        usable = time.perf_counter() - began
        Page(server).start(**form)
        waits = _clicks(tab, server, count)
    return (
        f"usable in {usable:.2f} s; {len(waits)} clicks, median {median(waits):.0f} ms, "
        f"19 in 20 within {quantiles(waits, n=20)[-1]:.0f} ms, longest {max(waits):.0f} ms"
    )


def board(options):
    if not CHROMIUM:
        yield "skipped: it needs Chromium"
        return
    with tempfile.TemporaryDirectory() as folder:
        tab, count = Browser(Path(folder, "profile")), sized(400, options)
        with patch.dict(os.environ, BLOTBOOK_STORE=str(Path(folder, "analysis.sqlite"))):
            for variant in ("triple-choice", "power-transfer"):
                for mode in ("two-players", "engine"):
                    found = _sitting(tab, folder, count, variant=variant, mode=mode)
                    yield f"{variant}, {mode}: {found}"
            with patch.dict(os.environ, NUMBA_CACHE_DIR=str(Path(folder, "empty"))):
                found = _sitting(tab, folder, count // 4, variant="power-transfer", mode="engine")
                yield f"power-transfer, while the engine compiles: {found}"
        tab.close()


BENCHMARKS = (board,)
