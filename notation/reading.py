"""From bytes to matches: decodes, tells the format from the content, and calls its reader."""

import re
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import CharsetMatch, from_bytes

from blotbook.notation import limits
from blotbook.notation.diagnostics import Code, UnreadableError
from blotbook.notation.formats.mat_reader import GAME_LINE, LENGTH_LINE, read_mat
from blotbook.notation.parser import parse_blot
from blotbook.notation.records import Format, Match

XG_MAGIC = b"RGMH"

_SGF_START = re.compile(r"\s*\(\s*;")
_MAT_LINE = re.compile(r"\s*(;\s*\[|\d+\)\s+(\d\d:|doubles))", re.I)
_BLOT_LINE = re.compile(
    r"""\s*(\[\s*\w[^\]]*["“]|game\s*\d+\s*\(|(\d+\s*\.\s*)?(white|black|w|b)
    (\s*\d[\dr\s-]*:|\s+(holds|has|to\s+play|doubles|takes|drops|resigns|wins)\b))""",
    re.I | re.X,
)
_SNIFFED_CHARACTERS = 200_000
_SNIFFED_LINES = 60


class NotARecordError(UnreadableError):
    """A file that is something else altogether, which a folder may well hold."""


def _charset(data: bytes) -> CharsetMatch:
    encodings = ["utf_8", "utf_16", "cp1252"]
    best = from_bytes(
        data, cp_isolation=encodings, threshold=1.0, preemptive_behaviour=False
    ).best()
    if best is None or "\0" in str(best):
        raise NotARecordError("this is a binary file, not a backgammon record")
    return best


def decode(data: bytes) -> str:
    """The text of a file, with plain line ends and no byte-order marks."""
    return str(_charset(data)).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def replace_lines(data: bytes, first_line: int, new: dict[int, str]) -> bytes:
    """A file with some lines replaced, in the encoding and with the line ends that it had."""
    encoding = _charset(data).encoding
    pieces = re.split(r"(\r\n|\r|\n)", data.decode(encoding))
    line_end = pieces[1] if len(pieces) > 1 else "\n"
    for number, text in new.items():
        index = 2 * (number - first_line)
        mark = "\ufeff" * pieces[index].startswith("\ufeff")
        pieces[index] = mark + text.replace("\n", line_end)
    return "".join(pieces).encode(encoding)


def detect_format(text: str) -> Format:
    if not text.strip():
        raise NotARecordError("the file is empty")
    if _SGF_START.match(text):
        return Format.SGF
    bare = re.sub(r"\{[^{}]*\}", "", text[:_SNIFFED_CHARACTERS])
    rows = re.finditer(r"^[^\S\n]*+(?:[^\s#;]|;\s*\[).{0,200}", bare, re.M)
    head = [row[0] for row in islice(rows, _SNIFFED_LINES)]
    games = sum(bool(GAME_LINE.match(row)) for row in head)
    mat = sum(bool(_MAT_LINE.match(row) or LENGTH_LINE.match(row)) for row in head)
    blot = sum(bool(_BLOT_LINE.match(row)) for row in head)
    # Prose that merely quotes a record is not one.
    if max(mat, blot) + games > len(head) / 5:
        return Format.MAT if mat > blot else Format.BLOT
    raise NotARecordError("this is not a backgammon record in .blot, .mat, .sgf or .xg format")


def number_lines(text: str, first_line: int = 1) -> dict[int, str]:
    lines = dict(enumerate(text.split("\n"), first_line))
    for number, line in lines.items():
        if len(line) > limits.LINE_CHARACTERS:
            message = f"a line may have at most {limits.LINE_CHARACTERS:,} characters"
            raise UnreadableError(message, Code.TOO_LARGE, number)
    return lines


def parse(text: str, first_line: int = 1) -> Iterator[Match]:
    """The matches in a text of any format. Raises `UnreadableError` if it holds no record."""
    match detect_format(text):
        case Format.SGF:
            from blotbook.notation.formats.sgf_reader import read_sgf

            return read_sgf(text, first_line)
        case Format.MAT:
            return read_mat(number_lines(text, first_line))
        case _:
            return parse_blot(number_lines(text, first_line))


def parse_bytes(data: bytes, first_line: int = 1) -> Iterator[Match]:
    if data.startswith(XG_MAGIC):
        from blotbook.notation.formats.xg_reader import read_xg

        return read_xg(data)
    return parse(decode(data), first_line)
