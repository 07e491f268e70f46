"""The safeguards of the local port, and what a killed server keeps."""

import re
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from urllib.parse import urlencode, urlsplit

import pytest

from blotbook.cli.board.server import MOST_BYTES, serving
from tests.boards import Page, Server
from tests.support import record, run

TEXT = record("W 31: 8/5 6/5", Variant="backgammon")


@pytest.fixture
def ask(board, path):
    """Sends bytes as they are given, and returns the status, the headers and the body."""
    page = board(TEXT)
    with serving(page.board, 0) as link:
        _, host, secret, *_ = urlsplit(link)

        def ask(line="POST {secret}act", body=None, **headers):
            body = (
                urlencode({"act": "doubles", "step": page.view["step"]}) if body is None else body
            )
            body = body.encode() if isinstance(body, str) else body
            given = {"Host": host, "Content_Length": len(body)} | headers
            head = "".join(
                f"{k.replace('_', '-')}: {v}\r\n" for k, v in given.items() if v is not None
            )
            start = f"{line.format(secret=secret)} HTTP/1.1\r\n{head}\r\n"
            with socket.create_connection(("127.0.0.1", urlsplit(link).port), 5) as connection:
                connection.sendall(start.encode() + body)
                answer = b""
                while more := connection.recv(1 << 16):
                    answer += more
            head, _, body = answer.decode().partition("\r\n\r\n")
            return int(head.split()[1]), head, body

        ask.link, ask.host, ask.step = link, host, page.view["step"]
        yield ask


def test_the_pages_own_request_is_taken(ask, path):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", ask.link)
    assert ask(Origin=f"http://{ask.host}")[0] == 200
    assert path.read_text() == TEXT + "B doubles\n"


def test_it_listens_on_the_loopback_address_alone(board, monkeypatch):
    bound, bind = [], socket.socket.bind
    monkeypatch.setattr(socket.socket, "bind", lambda own, at: (bound.append(at), bind(own, at)))
    with serving(board(TEXT).board, 0) as first, serving(board(TEXT).board, 0) as second:
        assert urlsplit(first).path != urlsplit(second).path
    assert bound == [("127.0.0.1", 0)] * 2


@pytest.mark.parametrize(
    ("line", "headers", "status"),
    [
        ("POST /act", {}, 403),
        (f"POST /{'0' * 32}/act", {}, 403),
        ("GET /", {}, 403),
        ("GET /%ff%00/view", {}, 403),
        ("POST {secret}act", {"Host": "board.example"}, 403),
        ("GET {secret}view", {"Host": "board.example:80"}, 403),
        ("GET {secret}view", {"Host": None}, 403),
        ("POST {secret}act", {"Origin": "http://board.example"}, 403),
        ("POST {secret}act", {"Origin": "http://127.0.0.1:1"}, 403),
        ("POST {secret}act", {"Origin": "null"}, 403),
        ("GET {secret}act?act=doubles", {}, 405),
        ("OPTIONS {secret}act", {}, 405),
        ("GET {secret}../app.py", {}, 404),
        ("GET {secret}game.html", {}, 404),
        ("GET {secret}nothing.js", {}, 404),
        ("GET {secret}view?after=x", {}, 400),
        (f"GET {{secret}}film?after={'9' * 5000}", {}, 400),
        ("POST {secret}act", {"Content_Length": None}, 400),
        ("POST {secret}act", {"Content_Length": -1}, 400),
        ("POST {secret}act", {"Content_Length": MOST_BYTES + 1}, 413),
        ("POST {secret}act", {"Content_Length": 10**12}, 413),
    ],
)
def test_any_other_is_refused_in_a_line_and_changes_nothing(ask, path, line, headers, status):
    found, head, body = ask(line, **headers)
    assert found == status
    assert "text/plain" in head
    assert "Access-Control" not in head
    assert len(body) < 80
    assert urlsplit(ask.link).path not in body
    assert path.read_text() == TEXT


@pytest.mark.parametrize(
    "body", [b"", b"\xff\xfe", b'{"act": "doubles"}', b"act=%ff&step=1", b"a=1"]
)
def test_a_malformed_form_is_refused(ask, body):
    status, _, said = ask(body=body)
    assert (status, said[:19]) == (400, "An action is a form")


@pytest.mark.parametrize("act", ["takes", "point", "view", "start", "__init__", "note"])
def test_an_action_that_is_not_on_offer_does_nothing(ask, path, act):
    status, _, said = ask(body=urlencode({"act": act, "value": " ", "step": ask.step}))
    assert (status, '"done": false' in said, path.read_text()) == (200, True, TEXT)


def test_no_get_changes_anything_and_the_page_loads_nothing_from_elsewhere(ask, path):
    for name in ("", "view", "film?after=0", "play.js"):
        status, head, body = ask(f"GET {{secret}}{name}")
        assert status == 200
        assert "default-src 'none'" in head
        assert "frame-ancestors 'none'" in head
        assert "//" not in re.sub(r"(?m)^\s*// .*", "", body)
    assert (path.read_text(), ask("GET {secret}view")[2].count('"version": 1,')) == (TEXT, 1)


def test_the_same_click_from_many_tabs_counts_once(ask, path):
    with ThreadPoolExecutor(8) as tabs:
        answers = [*tabs.map(lambda _: ask()[2], range(8))]
    assert sum('"done": true' in each for each in answers) == 1
    assert path.read_text() == TEXT + "B doubles\n"


def test_a_port_in_use_and_a_faulty_file_are_named(ask, write):
    port = urlsplit(ask.link).port
    said = run("play", write("n.blot", TEXT), "--no-browser", "--port", port)
    assert (said.exit_code, f"port {port} cannot be used" in said.stderr) == (2, True)
    for arguments, why in (
        ([write("bad.blot", TEXT + "B 31: 8/2\n")], "has errors"),
        ([write("n.blot", TEXT).with_name("m.blot")], "is open in another"),
        ([write("n.blot", TEXT), "--length=3"], "is resumed with its own tags"),
        ([write("new.blot", ""), "--variant=backgammon", "--dice=dominoes"], "only the choice"),
    ):
        said = run("play", *arguments, "--no-browser")
        assert (said.exit_code, why in said.stderr) == (2, True)


@pytest.mark.slow
def test_a_killed_server_has_saved_each_turn_and_goes_on_with_the_same_dice(tmp_path):
    path = tmp_path / f"blotbook-{date.today()}.blot"
    with Server("--seed=2", cwd=tmp_path) as server:
        assert str(path) in server.said
        page = Page(server).start(cube="off")
        for _ in range(2):
            page("point", page.targets("source")[0])
            page("point", page.targets("lands")[0])
        before = page.do("confirm").text("prompt", "turns")
        server.kill()
    with Server(path) as server:
        assert Page(server).text("prompt", "turns") == before
        if sys.platform != "win32":
            server.process.send_signal(signal.SIGINT)
            assert server.process.wait(30) == 0
            assert [each.name for each in tmp_path.iterdir()] == [path.name]
