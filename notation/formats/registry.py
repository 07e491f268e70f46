"""From bytes to matches: decodes, tells the format from the content, and calls its reader."""

import re
from collections.abc import Iterator
from itertools import islice

from blotbook.notation import limits
from blotbook.notation.blot.parser import parse_blot
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.encoding import UndecodableError, decode
from blotbook.notation.formats.mat_reader import GAME_LINE, LENGTH_LINE, read_mat
from blotbook.notation.records import Format, Match

XG_MAGIC = b"RGMH"

_SGF_START = re.compile(r"\s*\(\s*;")
_MAT_LINE = re.compile(r"\s*(;\s*\[|\d+\)\s+(\d\d:|doubles))", re.I)
_BLOT_LINE = re.compile(
    r"""\s*(\[\s*\w[^\]]*["“]|\[\s*(white|black|variant|length)\b|game\s*\d+\s*\(
    |(\d+\s*[.)]\s*)?(white|black|w|b)(\s*\d[\dr\s-]*:|\s+\d\d\s+[\w@]+[-/>]
    |\s+(holds|has|to\s+play|doubles|takes|drops|resigns|wins)\b))""",
    re.I | re.X,
)
_SNIFFED_CHARACTERS = 200_000
_SNIFFED_LINES = 60


class NotARecordError(UnreadableError):
    """A file that is something else altogether, which a folder may well hold."""


def detect_format(text: str) -> Format:
    if not text.strip():
        raise NotARecordError("the file is empty")
    if _SGF_START.match(text):
        return Format.SGF
    bare = re.sub(r"\{[^{}]*\}", "", text[:_SNIFFED_CHARACTERS])
    # A report of any length may come before a .mat match.
    if start := re.search(r"^ *\d+ point match\s+Game \d+ *\n.*:.*:.*\s+1\)", bare, re.M):
        bare = bare[start.start() :]
    rows = re.finditer(r"^[^\S\n]*+(?:[^\s#;]|;\s*\[).{0,200}", bare, re.M)
    head = [row[0] for row in islice(rows, _SNIFFED_LINES)]
    games = sum(bool(GAME_LINE.match(row)) for row in head)
    mat = sum(bool(_MAT_LINE.match(row) or LENGTH_LINE.match(row)) for row in head)
    blot = sum(bool(_BLOT_LINE.match(row)) for row in head)
    # Prose that merely quotes a record is not one.
    if max(mat, blot) + games > len(head) / 5:
        return Format.MAT if mat > blot else Format.BLOT
    raise NotARecordError("this is not a backgammon record in .blot, .mat, .sgf or .xg format")


def require_record(head: bytes) -> None:
    """Raises `NotARecordError` unless a file that starts like this is a record, in any encoding."""
    if not head.startswith(XG_MAGIC):
        try:
            detect_format(re.sub(rb"[\0\x80-\xff]", b"", head).decode().replace("\r", "\n"))
        except NotARecordError:
            if b"\0" in head:
                raise NotARecordError("this is a binary file, not a backgammon record") from None
            raise


def require_short_lines(text: str, first_line: int = 1) -> None:
    if long := re.search(rf"\n.{{{limits.LINE_CHARACTERS + 1}}}", f"\n{text}"):
        message = f"a line may have at most {limits.LINE_CHARACTERS:,} characters"
        raise limits.too_large(message, first_line + text.count("\n", 0, long.start()))


def parse(text: str, first_line: int = 1) -> Iterator[Match]:
    """The matches in a text of any format. Raises `UnreadableError` if it holds no record."""
    format = detect_format(text)
    if format is Format.SGF:
        from blotbook.notation.formats.sgf_reader import read_sgf

        return read_sgf(text, first_line)
    require_short_lines(text, first_line)
    return (read_mat if format is Format.MAT else parse_blot)(text, first_line)


def parse_bytes(data: bytes, first_line: int = 1) -> Iterator[Match]:
    if data.startswith(XG_MAGIC):
        from blotbook.notation.formats.xg_reader import read_xg

        yield from read_xg(data)
        return
    try:
        text, encoding = decode(data, first_line)
    except UndecodableError:
        require_record(data[:_SNIFFED_CHARACTERS])
        raise
    for match in parse(text, first_line):
        match.guessed_encoding = encoding.name if encoding.guessed else ""
        yield match
