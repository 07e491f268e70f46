"""Says, in a player's words, why a line could not be parsed."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from operator import ne
from typing import NamedTuple

from lark import UnexpectedInput

from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span

_KEYWORDS = (
    *("doubles", "takes", "drops", "beavers", "raccoons", "resigns", "gammon", "backgammon"),
    *("wins", "holds", "has", "play", "pass", "stands", "Game", "cube", "White", "Black"),
    *("bar", "off", "high", "low", "even", "odd", "answer", "Crawford", "settlement"),
    *("accepts", "passes", "match", "points"),
)
_BY_LOWER = {keyword.lower(): keyword for keyword in _KEYWORDS}
# A turn has at most four moves, so this allows for a slip in every word of a line.
_MOST_SLIPS = 8

_EXPECTED = (
    ("OPENING", "a turn such as `W 61: 13/7 8/7`, a cube action, a tag or a `Game` line"),
    ("RAISE", "a roll and a colon, or doubles, takes, drops, resigns, wins, holds, has, to play"),
    ("ACTION", "a move such as 13/7, a re-roll such as `-> 54`, or the end of the line"),
    ("REROLL", "a re-roll such as `-> 54`, or the end of the line"),
    ("PAIR", "a pair such as 63"),
    ("PIECES", "pieces such as 13(5), bar or 6@24"),
    ("ROLL", "a roll such as 54, or the end of the line"),
    ("GAMMON", "gammon, backgammon, match or the end of the line"),
    ("NUMBER", "a number"),
    ("PLAYER", "W or B"),
    ("PLAY", "`to play`"),
    ("LPAR", "a score such as (3-1), or the end of the line"),
    ("_DASH", "a score such as (3-1)"),
    ("RPAR", "a closing bracket"),
)

_TURN = r"\s*(?:\d+\s*\.\s*)?(?:white|black|w|b)\s*"

# A slip that is common enough to name: the line's shape, what to say, and how to mend it.
_SLIPS = (
    (r"(\s*\[\s*\w+)[\s:=]+'?([^\"\]]*?)'?\]?$", "a tag's value goes in quotes", r'\1 "\2"]'),
    (r'(\s*\[\s*\w+\s+"[^"\]]*)"?\]?$', 'a tag ends with `"]`', r'\1"]'),
    (r'\s*\[\s*\w+\s+"[^"]*"\s*\][^\[]+$', "text after a tag needs a # before it", None),
    (r"\s*\[", 'a tag is written [Name "value"], one to a line, with \\" for a quote', None),
    (rf"{_TURN}[0-6]\s+[0-6]\s*:", "a roll is written 61 or 6-1, without a space", None),
    (
        rf"({_TURN}[0-6]r?(?:-?[0-6]r?)?)[;.]?(?=\s+[^\s:]|\s*$)",
        "a colon must follow the roll",
        r"\1:",
    ),
    (rf"{_TURN}[\d-]*[7-9][\d-]*\s*:", "a die shows 1 to 6", None),
    (rf"{_TURN}\d{{3,}}\s*:", "a roll has two dice", None),
    (r"\s*(?:\d+\.\s*)?\d-?\d\s*:", "a turn starts with its player, W or B", None),
    (r"(\s*\d+)\)(?=\s*[wb])", "a turn number ends with a full stop", r"\1."),
    (r".*\x1b\[", "this line has a terminal's colour codes in it", None),
    (r"\s*;(?!\s*\[)", "a comment starts with #", "#"),
    (r"\s*;\s*", "a tag has no semicolon, and a comment starts with #", None),
)


class _Slip(NamedTuple):
    span: Span
    message: str
    # The line without this slip, and whether that is only another spelling of it.
    mended: str | None = None
    safe: bool = False


def describe_syntax_error(
    text: str, first_line: int, error: UnexpectedInput, parse: Callable[[str], object]
) -> Diagnostic:
    """The first fault in a statement. Its fix, if it has one, mends all of them."""
    first = slip = _slip(text, first_line, error, parse)
    lines, safe = text.split("\n"), True
    for _ in range(_MOST_SLIPS):
        if slip.mended is None or slip.span.line != first.span.line:
            break
        lines[slip.span.line - first_line], safe = slip.mended, safe and slip.safe
        try:
            parse("\n".join(lines))
        except UnexpectedInput as later:
            slip = _slip("\n".join(lines), first_line, later, parse)
        else:
            fix = Fix(
                slip.span.line, lines[slip.span.line - first_line], safe=safe and len(lines) == 1
            )
            return Diagnostic(Code.SYNTAX, first.span, first.message, (fix,))
    return Diagnostic(Code.SYNTAX, first.span, first.message)


def _parses(text: str, parse: Callable[[str], object]) -> bool:
    try:
        parse(text)
    except UnexpectedInput:
        return False
    return True


def _slip(
    text: str, first_line: int, error: UnexpectedInput, parse: Callable[[str], object]
) -> _Slip:
    token = getattr(error, "token", None)
    at_end = token is not None and token.type == "$END"
    start = len(text.rstrip()) if at_end else error.pos_in_stream or 0
    number = first_line + text.count("\n", 0, start)
    line = text.split("\n")[number - first_line]
    column = start - text.rfind("\n", 0, start) - 1
    word = (line[column:].split() or [""])[0]
    span = Span(number, column + 1, column + 1 + max(len(word), 1))
    before, after = line[:column], line[column + len(word) :]

    if word.startswith("{"):
        # The rest of the turn would be lost in the annotation, or a comment made public.
        safe = not re.search(r"\d/|[>→#]|\bstands\b", line[column:])
        return _Slip(span, "this annotation is never closed with }", line.rstrip() + "}", safe)
    for shape, message, mend in _SLIPS:
        if slip := re.match(shape, line.rstrip(), re.IGNORECASE):
            mended = mend and slip.expand(mend) + line[slip.end() :]
            return _Slip(span, message, mended, safe="#" not in slip[0])

    expected = getattr(error, "expected", None) or getattr(error, "allowed", None) or ()
    if re.match(r"[-–—]>|→", word):
        return _Slip(
            span, "a re-roll is one pair of dice, such as `-> 54`, or `-> xx` if it was missed"
        )
    if "ACTION" in expected and re.fullmatch(r"[\w@]+([-\\]\w+\*?)+(\(\d\)\*?)?,?", word):
        slashed = before + re.sub(r"[-\\]", "/", word) + after
        return _Slip(span, "a move is written with a slash", slashed, safe=True)
    if "/" in word and any(int(n) > 25 for n in re.findall(r"[0-9]{2,9}", word)):
        return _Slip(
            span, f"`{word[:30]}` names a point that does not exist: they run from 1 to 24"
        )

    wanted = next((say for name, say in _EXPECTED if name in expected), "the end of the line")
    found = f"found `{word[:30]}`" if word else "the line ends"
    message = f"expected {wanted}, but {found}"
    if respelled := _respelled(line, column + len(word)):
        return _Slip(span, message, *respelled)
    stray = re.match(r"[^\W\d]+(\s+[^\W\d]+)*(?!\S)", line[column:])
    if stray and before.strip() and before[-1].isspace() and _parses(text[:start], parse):
        message = f"`{word[:30]}` is a stray word: a remark goes in braces"
        return _Slip(span, message, f"{before}{{{stray[0]}}}{line[column + stray.end() :]}")
    return _Slip(span, message)


def _respelled(line: str, end: int) -> tuple[str, bool] | None:
    """The line with a near miss of a keyword before `end` put right, and whether that is sure."""
    for word in re.finditer(r"[A-Za-z]{2,12}", re.split("[#{]", line[:end])[0]):
        spelled = word[0].lower()
        if spelled not in _BY_LOWER and (close := get_close_matches(spelled, _BY_LOWER, 3, 0.65)):
            sure = [keyword for keyword in close if _one_slip_apart(spelled, keyword)]
            meant = _BY_LOWER[(sure or close)[0]]
            mended = line[: word.start()] + meant + line[word.end() :]
            if meant not in ("White", "Black"):
                return mended, len(sure) == 1
            # A player comes first in a line, and what looks like Black may be White's name.
            if not re.search("[A-Za-z]", line[: word.start()]):
                return mended, False
    return None


def _one_slip_apart(word: str, keyword: str) -> bool:
    """One letter is wrong, missing or extra, or the letters are out of order."""
    if len(word) == len(keyword):
        return sum(map(ne, word, keyword)) == 1 or sorted(word) == sorted(keyword)
    short, long = sorted((word, keyword), key=len)
    return any(long[:at] + long[at + 1 :] == short for at in range(len(long)))
