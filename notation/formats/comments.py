"""Remarks, marks and `stands` as other programs' comments, and back.

A format's plain comments are either `public`, for readers, or the author's own. A remark of the
other kind keeps its `#` or its braces.
"""

import re
from itertools import groupby
from textwrap import wrap

from blotbook.notation import limits
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import Aside, CubeAction, Remark, Statement, Turn

_VERDICT = re.compile(r"([WB])(?= .)(?: ([!?]{1,2}))?( stands)?")
_PRIVATE = re.compile(r"^#(\s+|$)")
_BRACED = re.compile(r"\{[^{}]*\}")
# Plain text that starts like this would come back as something else: a tag, say.
_MISLEADING = re.compile(
    rf"{_PRIVATE.pattern}|[\[{{]|set pos|game \d+, action|{_VERDICT.pattern}$", re.I
)


def comment_lines(statement: Statement, *, public: bool) -> list[str]:
    """A statement's remarks, after a line such as `W ?!` for its mark and `stands`."""
    lines = []
    if isinstance(statement, Turn | CubeAction):
        stands = isinstance(statement, Turn) and statement.stands
        if verdict := " ".join(filter(None, (statement.mark, "stands" if stands else ""))):
            lines.append(f"{statement.player.letter} {verdict}")
    for remark in statement.remarks:
        rows = [row.strip() for row in remark.text.split("\n")]
        plain = remark.braced == public and not any(map(_MISLEADING.match, rows))
        lines += [row if plain else f"{{{row}}}" if remark.braced else f"# {row}" for row in rows]
    return lines


def is_private(line: str) -> bool:
    """Whether a line from `comment_lines`, among public ones, is the author's own comment."""
    return bool(_PRIVATE.match(line))


def take_comment(statements: list[Statement], span: Span, text: str, *, public: bool) -> None:
    """Adds a foreign comment, reading back what `comment_lines` wrote."""

    def is_plain(row: str) -> bool:
        return not (_PRIVATE.match(row) or _BRACED.fullmatch(row) or _VERDICT.fullmatch(row))

    lines = (row.strip() for row in text.strip().splitlines() or [""])
    for plain, rows in groupby(lines, is_plain):
        if plain and public:
            statements += annotation(span, "\n".join(rows))
            continue
        for row in rows:
            if _BRACED.fullmatch(row):
                statements += annotation(span, row[1:-1])
            elif not _take_verdict(statements, row):
                own = _wrapped(_PRIVATE.sub("", row))
                statements += (Aside(span, remarks=(Remark(f" {line}".rstrip()),)) for line in own)


def annotation(span: Span, text: str) -> list[Statement]:
    """Text for readers, in a form that `.blot` can hold."""
    rows = text.replace("{", "(").replace("}", ")").replace("\0", "").strip().splitlines()
    wrapped = "\n".join(line for row in rows for line in _wrapped(row))
    return [Aside(span, remarks=(Remark(wrapped, braced=True),))] if rows else []


def _wrapped(row: str) -> list[str]:
    longest = limits.LINE_CHARACTERS // 2
    return wrap(row, longest) if len(row) > longest else [row]


def _take_verdict(statements: list[Statement], row: str) -> bool:
    verdict = _VERDICT.fullmatch(row)
    actions = (s for s in reversed(statements) if isinstance(s, Turn | CubeAction))
    last = next((s for s in actions if s.player.letter == verdict[1]), None) if verdict else None
    if verdict and last:
        last.mark = verdict[2] or ""
        if isinstance(last, Turn):
            last.stands = bool(verdict[3])
    return last is not None
