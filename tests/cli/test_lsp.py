"""The language server, through a real editor."""

import json
import re
import subprocess
import sys
from concurrent.futures import CancelledError
from threading import Event

import pytest

from blotbook.notation import parse
from blotbook.notation.diagnostics import Span
from tests.neovim import NEOVIM, in_neovim
from tests.support import CASES, record, replay

pytestmark = pytest.mark.slow

needs_neovim = pytest.mark.skipif(not NEOVIM, reason="needs Neovim and pygls")

NAMED = '[White "Zoë Anchor"]\n[Black "Bo ``` Blitz"]\nGame 1\n'
TYPO = NAMED + "Zoë 31: {🎲 é} 9/5 6/5\nB 42: 8/4 6/4\nW 22: 5/3(2) 24/22(2)\nB resigns\n"
SHEET = (CASES / "repairs/three-slips.txt").read_text("utf-8")
MAT = (
    " 1 point match\n Game 1\n Zoë : 0       Bo : 0\n  1) 31: 8/5 6/5                 42: 8/4 6/3\n"
)
FIXES = """
local function fixes(line)
  local at = { line = line - 1, character = 0 }
  local range = { start = at, ["end"] = at }
  return request("codeAction", { range = range, context = { diagnostics = {} } })
end
local function titles(line) return vim.tbl_map(function(fix) return fix.title end, fixes(line)) end
local function fix(line, number) apply(select(2, next(fixes(line)[number].edit.changes))) end
local function offers(line, text)
  type_line(line, text)
  local items = request("completion", { position = after(line, text) })
  return vim.tbl_map(function(item) return item.label end, items)
end
"""


@needs_neovim
def test_a_typo_is_underlined_after_an_emoji_and_goes_once_it_is_mended(write):
    first, repaired, mended = in_neovim(
        write("m.blot", TYPO),
        """
        local first = underlined()
        await(function() return published > 1 end)
        local repaired = underlined()
        type_line(4, "Zoë 31: 8/5 6/5")
        return { first, repaired, underlined() }""",
    )
    assert first[0][0] == "9/5"
    assert "repair" not in first[0][1]
    assert "repair line 4: Zoë 31: {🎲 é} 8/5 6/5" in repaired[0][1]
    assert not mended


@needs_neovim
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_quick_fix_changes_its_line_alone(tmp_path, newline):
    (path := tmp_path / "m.blot").write_text(TYPO, "utf-8", newline=newline)
    lines = in_neovim(path, FIXES + "fix(4, 1) return lines()")
    assert lines == TYPO.replace("9/5", "8/5").splitlines()


@needs_neovim
def test_a_sheet_has_a_quick_fix_on_the_earlier_line_that_was_mistyped(write):
    titles, lines = in_neovim(
        write("m.sheet", SHEET), FIXES + "local t = titles(12) fix(12, 1) return { t, lines() }"
    )
    assert titles[0].startswith("Repair line 12")
    assert lines[11] == "3) 33 24/21(2) 13/10(2) -> 63    31 8/5 6/5 -> 33"


@needs_neovim
def test_one_quick_fix_mends_a_whole_game(write):
    text = TYPO.replace("B 42", "B 43").replace("B resigns", "B 32: 4/1 4/2\nB resigns")
    lua = FIXES + "local t = titles(4) fix(4, #t) return { t, lines() }"
    titles, lines = in_neovim(write("m.blot", text), lua)
    assert titles[-1] == "Repair every slip of this game"
    assert lines[3:5] == ["Zoë 31: {🎲 é} 8/5 6/5", "B 42: 8/4 6/4"]


@needs_neovim
def test_a_mat_file_has_diagnostics_and_a_board_and_moves_for_each_cell(write):
    faults, left, right, moves = in_neovim(
        write("m.mat", MAT),
        FIXES
        + """
        local function board(text)
          return request("hover", { position = after(4, text) }).contents.value
        end
        local faults, left, right = underlined(), board("31"), board("42")
        return { faults, left, right, offers(4, "  1) 31: 8/5 6/5      65: 24/18 1") }""",
    )
    assert "6/3" in [text for text, _ in faults]
    assert left != right
    assert left.startswith("```\n")
    assert {*moves} == {"18/13", "13/8"}


@needs_neovim
def test_a_name_cannot_end_the_block_that_holds_the_board(write):
    lua = 'return request("hover", { position = after(4, "31") }).contents.value'
    fence, *_, end = in_neovim(write("m.blot", TYPO), lua).split("\n")
    assert fence == end == "``````"


@needs_neovim
def test_completion_offers_the_held_pairs_and_then_their_legal_moves(write):
    text = record(
        "W holds 65 31; B holds 21 42; W 31: 8/5 6/5 -> 44; B 21:", Variant="double-choice"
    )
    line = len(text.splitlines())
    start, pairs, moves, reroll, unheld, side = in_neovim(
        write("m.blot", text),
        FIXES
        + f"""return {{
          offers({line}, " "), offers({line}, "2. B "), offers({line}, "B 42: 8/4 2"),
          offers({line}, "B 42: 8/4 6/4 "), offers({line}, "B 66: "), offers({line}, "( W 65: 24"),
        }}""",
    )
    assert start[:2] == ["B 21:", "B 42:"]
    assert pairs == ["21:", "42:", "doubles", "resigns"]
    assert moves == ["24/22"]
    assert reroll == ["->"]
    assert not unheld
    assert {*side} == {"24/18", "24/13"}


@needs_neovim
def test_formatting_tidies_a_blot_file_and_leaves_a_sheet_alone(write):
    lua = """apply(request("formatting", { options = { tabSize = 4, insertSpaces = true } }))
        return lines()"""
    lines = in_neovim(write("m.blot", "game 1\nw 3-1 8-5, 6-5 {🎲}\nb resigns"), lua)
    assert lines[1:3] == ["1. W 31: 8/5 6/5 {🎲}", "B resigns"]
    assert in_neovim(write("m.sheet", SHEET), lua) == SHEET.splitlines()


@needs_neovim
def test_colours_cover_the_grammars_tokens(write):
    lua = """
        local kinds = client().server_capabilities.semanticTokensProvider.legend.tokenTypes
        local data, line, start, found = request("semanticTokens/full", {}).data, 1, 0, {}
        for at = 1, #data, 5 do
          line, start = line + data[at], data[at + 1] + (data[at] == 0 and start or 0)
          local text = lines()[line]
          local from = vim.str_byteindex(text, start, true)
          local to = vim.str_byteindex(text, start + data[at + 2], true)
          table.insert(found, { line, text:sub(from + 1, to), kinds[data[at + 3] + 1] })
        end
        return found"""
    found = in_neovim(write("m.blot", TYPO), lua)
    assert [each[1:] for each in found if each[0] == 4][:7] == [
        ["Zoë", "type"],
        ["3", "number"],
        ["1", "number"],
        [":", "operator"],
        ["{🎲 é}", "comment"],
        ["9", "variable"],
        ["/", "operator"],
    ]
    assert [1, '"Zoë Anchor"', "string"] in found
    assert [15, "16", "variable"] in in_neovim(write("m.sheet", SHEET), lua)


@needs_neovim
def test_an_empty_file_has_no_fault_and_prose_has_one(write):
    lua = 'local empty = underlined() type_line(1, "Dear diary") return { empty, underlined() }'
    empty, [[_, message]] = in_neovim(write("m.blot", ""), lua)
    assert not empty
    assert "not a backgammon record" in message


@needs_neovim
@pytest.mark.parametrize(("encoding", "units"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_columns_are_in_the_units_that_the_editor_chose(encoding, units):
    from lsprotocol.types import Position
    from pygls.workspace import PositionCodec

    from blotbook.cli.lsp.document import Document

    document = Document("a\u2028b\r\né🎲 8/5", PositionCodec(encoding))
    assert document.range(Span(2, 4, 7)).start == Position(1, units)
    assert document.place(Position(1, units)) == (2, 4)


@needs_neovim
def test_the_server_ends_cleanly(write):
    lua = """local status
        client().config.on_exit = function(code) status = code end
        client().stop()
        await(function() return status end)
        return status"""
    assert in_neovim(write("m.blot", TYPO), lua) == 0


def test_the_search_for_repairs_can_be_stopped():
    (stop := Event()).set()
    assert replay(next(parse(TYPO)), repair=False, stop=stop).errors
    with pytest.raises(CancelledError):
        replay(next(parse(TYPO)), stop=stop)


def test_other_commands_do_not_load_the_server():
    code = (
        "import sys; from blotbook.cli.commands import check, lsp; sys.exit('pygls' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def conversation(text, *messages, capabilities=None):
    """The server's answers and its exit status. It is sent `exit` last."""
    pytest.importorskip("pygls")
    document = {"uri": "file:///m.blot", "languageId": "blot", "version": 1, "text": text}
    opening = [
        {"id": 0, "method": "initialize", "params": {"capabilities": capabilities or {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
    ]
    bodies = (json.dumps({"jsonrpc": "2.0"} | m) for m in (*opening, *messages, {"method": "exit"}))
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    command = [sys.executable, "-m", "blotbook.cli", "lsp"]
    done = subprocess.run(command, input=sent.encode(), capture_output=True, timeout=60)
    answers = map(json.loads, re.split(rb"Content-Length.*?\r\n\r\n", done.stdout, flags=re.S)[1:])
    return {answer.get("id"): answer.get("result") for answer in answers}, done.returncode


def test_an_exit_without_a_shutdown_is_status_1():
    assert conversation(TYPO)[1] == 1
    assert conversation(TYPO, {"id": 1, "method": "shutdown"})[1] == 0


@pytest.mark.parametrize("kind", ["plaintext", "markdown"])
def test_a_board_comes_in_the_format_that_the_editor_prefers(kind):
    where = {"textDocument": {"uri": "file:///m.blot"}, "position": {"line": 1, "character": 0}}
    answers, _ = conversation(
        "Game 1\nW 31: 8/5 6/5\n",
        {"id": 1, "method": "textDocument/hover", "params": where},
        capabilities={"textDocument": {"hover": {"contentFormat": [kind]}}},
    )
    shown = answers[1]["contents"]
    assert (shown["kind"], "```" in shown["value"]) == (kind, kind == "markdown")


def test_exit_stops_the_search_for_repairs():
    pytest.importorskip("pygls")
    from blotbook.cli.lsp import server

    document = server._documents["file:///m.blot"] = server.Document(TYPO, None)
    server.server.protocol.fm.features["exit"](None)
    document.repair()
    assert not document.repaired


@needs_neovim
def test_a_match_that_is_there_twice_is_underlined(write):
    text = record("W 31: 8/5 6/5; B resigns", White="Ana", Black="Ben") * 2
    [[_, message]] = in_neovim(write("m.blot", text), "return underlined()")
    assert message.endswith("already recorded at line 1")
