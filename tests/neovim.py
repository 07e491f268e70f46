"""Runs Lua in a headless Neovim that is set up as the manual says."""

import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

NEOVIM = shutil.which("nvim") if find_spec("pygls") else None
_MANUAL = Path(__file__).parents[1] / "docs" / "checking.md"

_HELPERS = """
local function await(condition) assert(vim.wait(60000, condition, 1), "no answer came") end
local published, version, publish = 0, nil, vim.lsp.handlers["textDocument/publishDiagnostics"]
vim.lsp.handlers["textDocument/publishDiagnostics"] = function(err, result, ...)
  publish(err, result, ...)
  published, version = published + 1, result.version
end
local function client() return (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1] end
local function lines() return vim.api.nvim_buf_get_lines(0, 0, -1, true) end
local function request(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  assert(not answer.error, vim.inspect(answer.error))
  return answer.result
end
-- The position just after a text in a line.
local function after(line, text)
  local _, stop = lines()[line]:find(text, 1, true)
  local _, units = vim.str_utfindex(lines()[line], stop)
  return { line = line - 1, character = units }
end
-- Each diagnostic as the text that the editor underlines, and its message.
local function underlined()
  return vim.tbl_map(function(each)
    return { lines()[each.lnum + 1]:sub(each.col + 1, each.end_col), each.message }
  end, vim.diagnostic.get(0))
end
local function type_line(line, text)
  vim.api.nvim_buf_set_lines(0, line - 1, line, true, { text })
  -- Any message makes Neovim send the change at once, without its own delay.
  client().notify("$/setTrace", { value = "off" })
  local typed = vim.lsp.util.buf_versions[vim.fn.bufnr()]
  await(function() return version == typed end)
end
local function apply(edits) vim.lsp.util.apply_text_edits(edits, vim.fn.bufnr(), "utf-16") end
"""


def in_neovim(path, lua):
    """What the Lua returns, once the file is open and has its first diagnostics."""
    folder = path.parent
    setup = re.search(r"```lua\n(.*?)```", _MANUAL.read_text("utf-8"), re.S)[1]
    (folder / "init.lua").write_text(setup, "utf-8")
    script = f"""{_HELPERS}
        local ok, result = pcall(function()
          vim.cmd("edit {path.name}")
          await(function() return published > 0 end)
          {lua}
        end)
        vim.fn.writefile({{ vim.fn.json_encode({{ ok, result }}) }}, "result.json")
        vim.cmd("quitall!")"""
    (folder / "script.lua").write_text(script, "utf-8")
    homes = {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [NEOVIM, "--headless", "-n", "-u", "init.lua", "-c", "luafile script.lua"]
    environment = os.environ | homes | {"PATH": search}
    subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, timeout=300)
    ok, result = json.loads((folder / "result.json").read_text("utf-8"))
    assert ok, result
    return result
