"""The difference that a rewrite makes to a file."""

from difflib import unified_diff

from click import style

from blotbook.cli.render.text import printable

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def render_diff(path: str, old: str, new: str) -> str:
    lines = unified_diff(old.splitlines(), new.splitlines(), path, path, n=1, lineterm="")
    return "\n".join(style(printable(line), fg=_COLOURS.get(line[:1])) for line in lines)
