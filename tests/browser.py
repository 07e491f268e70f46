"""Runs a script in a page, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_browser = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

_DRIVER = """<script>
const seen = [];
const $ = (selector) => document.querySelector(selector);
const visible = (selector) => [...document.querySelectorAll(selector)].filter(
  (each) => each.checkVisibility() && each.getClientRects().length);
const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
%s
document.title = JSON.stringify(seen);
</script>"""


def drive(page, script, anchor=""):
    """What the script pushes onto `seen`."""
    page.write_text(page.read_text("utf-8") + _DRIVER % script, "utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--window-size=500,900", f"--user-data-dir={page.parent / 'profile'}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    command = [CHROMIUM, *flags, "--dump-dom", page.as_uri() + anchor]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))
