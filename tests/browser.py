"""Drives a page in headless Chromium, through the pipe that its developer tools use."""

import base64
import json
import os
import re
import select
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_browser = pytest.mark.skipif(not CHROMIUM or os.name != "posix", reason="needs Chromium")
PHONE, LANDSCAPE, LAPTOP = (390, 664), (844, 340), (1366, 657)
A4, LETTER = (8.27, 11.69), (8.5, 11)

_HELPERS = """
const $ = (selector) => document.querySelector(selector);
const visible = (selector) => [...document.querySelectorAll(selector)].filter(
  (each) => each.checkVisibility() && each.getClientRects().length);
const texts = (selector) => visible(selector).map((each) => each.innerText.trim());
const onScreen = (selector) => visible(selector).length > 0 && visible(selector).every((each) => {
  const box = each.getBoundingClientRect();
  return Math.min(box.top, box.left, innerHeight - box.bottom, innerWidth - box.right) > -1;
});
const after = (name, act) => new Promise((done) => {
  addEventListener(name, () => setTimeout(done), { once: true });
  act();
});
"""


class Browser:
    def __init__(self, profile):
        (commands, self._out), (self._in, answers) = os.pipe(), os.pipe()
        flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-sync"]
        flags += ["--disable-background-networking", "--disable-component-update"]
        flags += ["--hide-scrollbars", "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads its commands on descriptor 3, and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, *flags]
        self._process = subprocess.Popen(command, stdin=commands, stdout=answers)
        os.close(commands)
        os.close(answers)
        self._count, self._buffer, self._session, self._target = 0, b"", {}, None
        self._events = []

    def _read(self):
        while b"\0" not in self._buffer:
            assert select.select([self._in], [], [], 120)[0], "Chromium does not answer"
            more = os.read(self._in, 1 << 20)
            assert more, "Chromium has stopped"
            self._buffer += more
        message, _, self._buffer = self._buffer.partition(b"\0")
        message = json.loads(message)
        assert message.get("method") != "Runtime.exceptionThrown", message
        self._events.append(message.get("method"))
        return message

    def _call(self, method, **params):
        self._count += 1
        command = {"id": self._count, "method": method, "params": params, **self._session}
        os.write(self._out, json.dumps(command).encode() + b"\0")
        while (answer := self._read()).get("id") != self._count:
            pass
        assert "result" in answer, answer
        return answer["result"]

    def open(self, page, anchor="", size=LAPTOP, *, touch=False):
        """A file or a link, in a new tab with a history of its own."""
        self._session, old = {}, self._target
        self._target = self._call("Target.createTarget", url="about:blank")
        if old:
            self._call("Target.closeTarget", **old)
        self._session = self._call("Target.attachToTarget", **self._target, flatten=True)
        screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self._call("Emulation.setDeviceMetricsOverride", **screen)
        self._call("Emulation.setTouchEmulationEnabled", enabled=touch)
        self._touch = touch
        self._call("Page.enable")
        self._call("Runtime.enable")
        self._events.clear()
        self._call("Page.navigate", url=(page if isinstance(page, str) else page.as_uri()) + anchor)
        while "Page.loadEventFired" not in self._events:
            self._read()
        return self

    def __call__(self, expression):
        script = f"(async () => {{ {_HELPERS} return {expression}; }})()"
        found = self._call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in found, found
        return found["result"].get("value")

    def press(self, *keys):
        for key in keys:
            text = {"text": "\r" if key == "Enter" else key} if key in ("Enter", " ") else {}
            self._call("Input.dispatchKeyEvent", type="keyDown", key=key, **text)
            self._call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def type(self, text):
        self._call("Input.insertText", text=text)

    def until(self, condition, seconds=100):
        """Waits for an expression to be true."""
        assert self(f"""new Promise((done) => {{
            const holds = () => Boolean({condition}), last = Date.now() + {1000 * seconds};
            const look = () => holds() || Date.now() > last ? done(holds()) : setTimeout(look, 10);
            look();
        }})"""), f"never: {condition}"

    def _centre(self, selector):
        return self(f"""(() => {{
            const [target] = visible({json.dumps(selector)});
            target.scrollIntoView({{ block: "nearest", inline: "nearest" }});
            const box = target.getClientRects()[0];
            return {{ x: box.x + box.width / 2, y: box.y + box.height / 2 }};
        }})()""")

    def _stroke(self, spots, count=1):
        """Down on the first spot and up on the last, with a finger or the mouse."""
        if self._touch:
            for kind, spot in zip(("touchStart", *["touchMove"] * len(spots)), spots, strict=False):
                self._call("Input.dispatchTouchEvent", type=kind, touchPoints=[spot])
            self._call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
            return
        moves = (("mouseMoved", spot) for spot in spots[1:])
        for kind, spot in (("mousePressed", spots[0]), *moves, ("mouseReleased", spots[-1])):
            self._call(
                "Input.dispatchMouseEvent", type=kind, button="left", clickCount=count, **spot
            )

    def click(self, selector, times=1):
        """As a person would: it is scrolled to, and must not be covered."""
        spot = self._centre(selector)
        for count in range(1, times + 1):
            self._stroke([spot], count)

    def drag(self, source, target):
        start, end = self._centre(source), self._centre(target)
        self._stroke([{k: start[k] + (end[k] - start[k]) * n / 4 for k in "xy"} for n in range(5)])

    def as_printed(self):
        self._call("Emulation.setEmulatedMedia", media="print")
        return self

    def pdf(self, paper):
        found = self._call("Page.printToPDF", paperWidth=paper[0], paperHeight=paper[1])
        return base64.b64decode(found["data"])

    def sheets_of(self, paper):
        return len(re.findall(rb"/Type /Page\b", self.pdf(paper)))

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self._call("Page.captureScreenshot")["data"]))

    def close(self):
        # It quits when its pipe closes.
        os.close(self._out)
        os.close(self._in)
        self._process.wait(60)
