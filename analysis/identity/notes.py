"""Something that a director should look at, in words that can be shown with or without files."""

from typing import NamedTuple

from blotbook.notation.diagnostics import Code, Severity

# More notes of one kind than this become one.
_MOST_ALIKE = 2


class Place(str):
    """A file, or a line of one."""


class Note(NamedTuple):
    words: tuple[str, ...]
    # What to add or mend in order to settle it.
    advice: str = ""
    # It may change who has how many wins.
    is_error: bool = False
    place: str = ""

    @property
    def message(self) -> str:
        return "".join(self.words) + (f": {self.advice}" if self.advice else "")

    @property
    def text(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message

    @property
    def public(self) -> str:
        """For readers who have no use for the director's files and options."""
        return "".join(
            ("another record" if at else "A record") if isinstance(word, Place) else word
            for at, word in enumerate(self.words)
        )


def grouped(notes: list[Note]) -> list[Note]:
    """Many notes of one kind, as the first with a count of the others."""
    if len(notes) <= _MOST_ALIKE:
        return notes
    return [notes[0]._replace(words=(*notes[0].words, f" (and {len(notes) - 1:,} more like it)"))]


class Fault(NamedTuple):
    """A note about a record, which is given by its number in the batch."""

    record: int
    code: Code
    note: Note
    # The records that it leaves without a winner.
    undecided: tuple[int, ...] = ()

    @classmethod
    def of(cls, record: int, code: Code, *words: str, advice: str = "") -> "Fault":
        return cls(record, code, Note(words, advice, code.severity is Severity.ERROR))


def conflict(record: int, other: int, others_place: str, how: str = "") -> Fault:
    words = "this match conflicts with ", Place(others_place), f" about who won{how}"
    advice = "mend one of them, or give each its own Round or Date if they are two matches"
    note = Note(words, advice, is_error=True)
    return Fault(record, Code.CONFLICTING_RESULTS, note, undecided=(record, other))
