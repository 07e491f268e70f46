"""Tables for the terminal, Markdown and CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from blotbook.cli.render.text import columns, csv_cell, markdown, printable, width, wrapped

Row = Sequence[object]
_NARROWEST = 16


def table(headers: Sequence[str], rows: Iterable[Row], align: str, *, form: str = "text") -> str:
    """`align` has an l or an r for each column. Cells are shown as they are, never as numbers."""
    from tabulate import tabulate

    escape = markdown if form == "markdown" else printable
    cells = [["" if cell is None else escape(cell) for cell in row] for row in rows]
    return tabulate(
        cells,
        [escape(header) for header in headers],
        tablefmt="pipe" if form == "markdown" else "simple",
        colalign=["left" if side == "l" else "right" for side in align] if cells else None,
        disable_numparse=True,
    )


def _excess(text: str) -> int:
    return max(map(width, text.split("\n"))) - columns()


def fits(text: str) -> bool:
    return _excess(text) <= 0


def fitted_table(headers: Sequence[str], rows: list[Row], align: str, *, long: int) -> str:
    """A table for the terminal, whose `long` column goes on in further rows if it is too wide."""
    whole = table(headers, rows, align)
    if (excess := _excess(whole)) <= 0:
        return whole
    room, broken = max(max(width(str(row[long])) for row in rows) - excess, _NARROWEST), []
    for row in rows:
        first, *rest = wrapped(printable(row[long]), room).split("\n")
        broken.append([*row[:long], first, *row[long + 1 :]])
        broken += [[line if n == long else "" for n in range(len(row))] for line in rest]
    return table(headers, broken, align)


class Section(NamedTuple):
    title: str
    headers: Sequence[str]
    rows: list[Row]
    align: str
    below: str = ""
    points: Sequence[str] = ()

    def text(self, form: str = "text") -> str:
        title, escape = ("## {}", markdown) if form == "markdown" else ("{}", printable)
        blocks = (
            title.format(self.title),
            table(self.headers, self.rows, self.align, form=form),
            self.below,
            "\n".join(f"- {escape(point)}" for point in self.points),
        )
        return "\n\n".join(filter(None, blocks))


def csv_row(row: Row) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(map(csv_cell, row))
    return line.getvalue()
