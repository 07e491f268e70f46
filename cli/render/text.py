"""Keeps users' text as text, in the terminal and in each kind of file."""

import re
import shutil
import sys
from functools import partial

from wcwidth import wcswidth, wrap

_PIPE_COLUMNS, _FEWEST_COLUMNS = 100, 40
_wrap = partial(wrap, line_break="ascii", break_long_words=False, break_on_hyphens=False)
# Control characters, and those that reorder or break a line.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")
_MARKUP = re.compile(r"[\\`*_\[\]|#~$]|^[-+](?!\d)|:(?=//)")


def printable(text: object) -> str:
    """One line of text that cannot drive a terminal. It keeps its length."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0] in "\t\n" else "\ufffd", str(text))


def width(text: str) -> int:
    """How many terminal cells the text takes."""
    return wcswidth(printable(text))


def columns() -> int:
    if sys.stdout.isatty():
        return max(shutil.get_terminal_size().columns, _FEWEST_COLUMNS)
    return _PIPE_COLUMNS


def wrapped(text: str, most: int = 0) -> str:
    """Breaks each line that is too wide for the output between words, and keeps its indent."""
    most, lines = most or columns(), []
    for line in text.split("\n"):
        if line.isascii() and len(line) <= most:
            lines.append(line)
            continue
        indent = " " * min(len(line) - len(line.lstrip(" ")), most // 2)
        lines += _wrap(line, most, subsequent_indent=indent) or [""]
    return "\n".join(lines)


def markdown(text: object) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", printable(text).lstrip())
    # Only at its start could a number begin a list.
    escaped = re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def csv_cell(value: object) -> object:
    """A value that a spreadsheet will not run as a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
