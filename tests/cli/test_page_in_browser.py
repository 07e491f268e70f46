"""Drives the web page in headless Chromium, where there is one."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from tests.support import random_match, run

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

DRIVER = """<script>
const seen = [];
const note = () => seen.push([
  location.hash,
  [...document.querySelectorAll(".board")].filter((board) => board.checkVisibility()).length,
  document.querySelector(".step.current .play.shown").dataset.option,
]);
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
note();
press("ArrowRight"); note();
document.querySelector(".step.current button.option[aria-pressed=false]").click(); note();
document.querySelector(".transcript a[href='#g1-t1']").click(); note();
document.querySelector("[data-go=next]").click(); note();
seen.push(document.documentElement.scrollWidth <= innerWidth);
document.title = JSON.stringify(seen);
</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_stepping_by_link_key_and_click(tmp_path):
    page = tmp_path / "m.html"
    run(
        "annotate",
        "-",
        "-o",
        page,
        "--level=fast",
        stdin=random_match(8, turns=9, Variant="triple-choice", Cube="off"),
    )
    page.write_text(page.read_text("utf-8") + DRIVER, "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += [
        "--disable-background-networking",
        "--disable-component-update",
        "--window-size=500,900",
    ]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    dom = subprocess.run(
        [CHROMIUM, *flags, "--dump-dom", f"{page.as_uri()}#g1-t3"],
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout
    *steps, fits = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))
    assert [(anchor, boards, option == "played") for anchor, boards, option in steps] == [
        ("#g1-t3", 1, True),
        ("#g1-t4", 1, True),
        ("#g1-t4", 1, False),
        ("#g1-t1", 1, True),
        ("#g1-t2", 1, True),
    ]
    assert fits
