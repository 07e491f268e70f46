"""Sizes beyond which input is refused. All are far above real use."""

import os
import re

from blotbook.notation.diagnostics import Code, UnreadableError

MEGABYTE = 1 << 20

FILE_BYTES = 512 * MEGABYTE
MATCH_BYTES = 32 * MEGABYTE
# A replay takes about 2 KB a line. Only self-play makes longer sessions, so it can be raised.
MATCH_LINES = int(os.environ.get("BLOTBOOK_MATCH_LINES") or 200_000)
ARCHIVE_FILES = 100_000
SPREADSHEET_CELLS = 2_000_000
LINE_CHARACTERS = 10_000
TURN_ACTIONS = 100
SIDE_LINE_DEPTH = 50
MATCH_LENGTH = 999
CUBE_VALUE = 1 << 20
# A match with more unreadable lines than this is not a record with a few typos.
UNREADABLE_LINES = 200


def too_large(message: str, line: int = 1) -> UnreadableError:
    return UnreadableError(message, Code.TOO_LARGE, line)


def check_match(lines: int, unreadable: int, line: int) -> None:
    """Refuses a match that has grown past a limit by this line."""
    if unreadable > UNREADABLE_LINES:
        raise too_large(f"more than {UNREADABLE_LINES} lines of this match cannot be read", line)
    if lines > MATCH_LINES:
        message = f"one match may have at most {MATCH_LINES:,} lines"
        raise too_large(f"{message}: split it, or set BLOTBOOK_MATCH_LINES higher", line)


def check_depth(depth: int, line: int) -> None:
    if depth > SIDE_LINE_DEPTH:
        raise too_large(f"side lines may lie at most {SIDE_LINE_DEPTH} deep in one another", line)


def check_lines(text: str, first_line: int = 1) -> None:
    if long := re.search(rf"\n.{{{LINE_CHARACTERS + 1}}}", f"\n{text}"):
        message = f"a line may have at most {LINE_CHARACTERS:,} characters"
        raise too_large(message, first_line + text.count("\n", 0, long.start()))
