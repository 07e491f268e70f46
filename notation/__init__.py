"""What was written: records with their places in the file, readers and writers."""

from blotbook.notation.blot.writer import write_blot
from blotbook.notation.diagnostics import Code, Diagnostic, UnreadableError, UnwritableError
from blotbook.notation.formats.registry import parse
from blotbook.notation.records import BLACK, WHITE, Match, Player
from blotbook.notation.sources import read

__all__ = [
    "BLACK",
    "WHITE",
    "Code",
    "Diagnostic",
    "Match",
    "Player",
    "UnreadableError",
    "UnwritableError",
    "parse",
    "read",
    "write_blot",
]
