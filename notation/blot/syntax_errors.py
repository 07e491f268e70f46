"""Says, in a player's words, why a line could not be parsed."""

import re
from difflib import get_close_matches
from operator import ne
from typing import NamedTuple

from lark import UnexpectedInput

from blotbook.notation.blot.grammar import Start, expected_after, parse, tokens
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span

_KEYWORDS = (
    *("doubles", "takes", "drops", "beavers", "raccoons", "resigns", "gammon", "backgammon"),
    *("wins", "holds", "has", "play", "pass", "stands", "Game", "cube", "White", "Black"),
    *("bar", "off", "high", "low", "even", "odd", "answer", "Crawford", "settlement"),
    *("accepts", "passes", "match", "points", "reroll", "discards"),
)
_BY_LOWER = {keyword.lower(): keyword for keyword in _KEYWORDS}
_SHORTENED = re.compile(r"(re)?double|take|drop|beaver|raccoon|resign|win|hold|accept|point|pts?")
# A turn has at most four moves, so this allows for a slip in every word of a line.
_MOST_SLIPS = 8

_EXPECTED = (
    ("LSQB", "a turn such as `W 61: 13/7 8/7`, a cube action, a tag or a `Game` line"),
    ("RAISE", "a roll, or doubles, takes, drops, resigns, wins, holds, has, to play"),
    ("THROWN", "a move such as 13/7, a re-roll such as `-> 54`, or the end of the line"),
    ("_ARROW", "a re-roll such as `-> 54`, or the end of the line"),
    ("BUTTON_KIND", "pieces such as 13(5), bar or 6@24"),
    ("PIPS", "a roll such as 54, or the end of the line"),
    ("GAMMON", "gammon, backgammon, match or the end of the line"),
    ("NUMBER", "a number"),
    ("PLAYER", "W or B"),
    ("PLAY", "`to play`"),
    ("LPAR", "a score such as (3-1), or the end of the line"),
    ("$END", "the end of the line"),
    ("_DASH", "a score such as (3-1)"),
    ("CLOSE", "a closing bracket"),
)
# Where one of these could come next, the text so far ends in no half-written roll or action.
_BETWEEN_PHRASES = {"$END", "RAISE", "BUTTON_KIND"}
_IN_ACTION = ("FACE", "POINT", "OFF", "ZERO", "BAR", "IN", "THROWN", "HIT", "CLOSE")
# No phrase ends with one of these, and asking the parser about each would take quadratic time.
_UNFINISHED = (
    *("_SLASH", "_AT", "_INTO", "_PLUS", "_DASH", "LPAR", "BY", "TIMES", "COUNT"),
    *("BUTTON", "BUTTON_KIND", "ANSWER"),
)

# A slip that is common enough to name: its shape, what to say, and how to mend it.
_LINE_SLIPS = (
    (r"(\s*\[\s*\w+)[\s:=]+'?([^\"\]]*?)'?$", "a tag ends with `]`", r'\1 "\2"]'),
    (r"(\s*\[\s*\w+)[\s:=]+([^\"\]]*)\]$", "this tag's value needs quotes", r'\1 "\2"]'),
    (r'(\s*\[\s*\w+\s+"[^"\]]*)"?\]?$', 'a tag ends with `"]`', r'\1"]'),
    (r'\s*\[\s*\w+\s+"[^"]*"\s*\][^\[]+$', "text after a tag needs a # before it", None),
    (r"\s*\[", 'a tag is written [Name "value"], one to a line, with \\" for a quote', None),
    (r".*\x1b\[", "this line has a terminal's colour codes in it", None),
    (r"\s*;(?!\s*\[)", "a comment starts with #", "#"),
    (r"\s*;\s*", "a tag has no semicolon, and a comment starts with #", None),
)
_SIDES = {"h": "high", "l": "low", "e": "even", "o": "odd"}
_CHARGE = re.compile(
    r"(high|low|even|odd|hi|lo|ev|od|[hleo])\s*(?:@|on|at)?\s*(\d\d?)(?![\w/@>+])", re.I
)
# What people write where the roll belongs.
_ROLL_PLACE = re.compile(r"\s*(\d+\s*[.)])?\s*(white|black|w|b)\s*", re.I)
_ROLL_SLIPS = (
    (r"[0-6]\s+[0-6]\s*:", "a roll is written 61 or 6-1, without a space"),
    (r"[\d-]*[7-9][\d-]*\s*:|([7-9]-?\d|\d-?[7-9])\s", "a die shows 1 to 6"),
    (r"\d{3,}\s*:", "a roll has two dice"),
)


class _Slip(NamedTuple):
    span: Span
    message: str
    # The line without this slip, and whether that is only another spelling of it.
    mended: str | None = None
    safe: bool = False


def describe_syntax_error(
    text: str, first_line: int, error: UnexpectedInput, start: Start
) -> Diagnostic:
    """The first fault in a text. Its fix, if it has one, mends all of them."""
    first = slip = _slip(text, first_line, error, start)
    lines, safe = text.split("\n"), True
    for _ in range(_MOST_SLIPS):
        if slip.mended is None or slip.span.line != first.span.line:
            break
        fix = Fix(slip.span.line, slip.mended, safe=safe and slip.safe and len(lines) == 1)
        lines[fix.line - first_line], safe = fix.text, fix.safe
        try:
            parse("\n".join(lines), start)
        except UnexpectedInput as later:
            slip = _slip("\n".join(lines), first_line, later, start)
        else:
            return Diagnostic(Code.SYNTAX, first.span, first.message, (fix,))
    return Diagnostic(Code.SYNTAX, first.span, first.message)


def _phrase_start(text: str, stop: int, start: Start) -> int:
    """Where the roll or action begins that the parser stopped in, since that is a player's word."""
    found = tokens(text, start)
    if start == "statement" and not any(token.type in ("PIPS", "HAS") for token in found):
        return stop
    stops = [stop, *(token.start_pos or 0 for token in reversed(found))]
    for at, last in zip(stops, reversed(found), strict=False):
        if last.type in _UNFINISHED:
            continue
        rest = text[last.end_pos :]
        if last.type == "HOLDS":
            return at
        if last.type in _IN_ACTION:
            runs_on = bool(re.match(r"\s*[/@>+(*]|[\w\\]|-\w", rest))
        else:
            runs_on = bool(rest) and (last + rest[0]).isdigit()
        if not runs_on and _BETWEEN_PHRASES & expected_after(text[:at], start):
            return at
    return 0 if found else stop


def _slip(text: str, first_line: int, error: UnexpectedInput, start: Start) -> _Slip:
    token = getattr(error, "token", None)
    at_end = token is not None and token.type == "$END"
    stop = len(text.rstrip()) if at_end else error.pos_in_stream or 0
    at = _phrase_start(text, stop, start)
    number = first_line + text.count("\n", 0, at)
    line = text.split("\n")[number - first_line]
    column = at - text.rfind("\n", 0, at) - 1
    word = (line[column:].split() or [""])[0]
    span = Span(number, column + 1, column + 1 + max(len(word), 1))
    before, after = line[:column], line[column + len(word) :]
    expected = expected_after(text[:at], start)

    if word.startswith("{"):
        # The rest of the turn would be lost in the annotation, or a comment made public.
        safe = not re.search(r"\d/|[>→#]|\bstands\b", line[column:])
        return _Slip(span, "this annotation is never closed with }", line.rstrip() + "}", safe)
    for shape, message, mend in _LINE_SLIPS:
        if slip := re.match(shape, line.rstrip(), re.IGNORECASE):
            mended = mend and slip.expand(mend) + line[slip.end() :]
            return _Slip(span, message, mended, safe="#" not in slip[0])
    if roll := _ROLL_PLACE.match(line):
        for shape, message in _ROLL_SLIPS:
            if found := re.match(shape, line[roll.end() :]):
                return _Slip(Span(number, roll.end() + 1, roll.end() + 1 + found.end()), message)
        if mistyped := re.match(r"([0-6]-?[0-6])[;.]", line[roll.end() :]):
            mended = f"{roll[0]}{mistyped[1]}:{line[roll.end() + mistyped.end() :]}"
            return _Slip(span, "a colon follows the roll", mended, safe=True)
    if re.match(r"[-–—=]>|→|re-?roll", word):
        message = "a re-roll is one pair of dice, such as `-> 54`, or `-> xx` if it was missed"
        return _Slip(span, message)
    if "THROWN" in expected and re.fullmatch(r"[\w@]+([-\\]\w+\*?)+(\(\d\)\*?)?,?", word):
        slashed = before + re.sub(r"[-\\]", "/", word) + after
        return _Slip(span, "a move is written with a slash", slashed, safe=True)
    if "THROWN" in expected and (charge := _CHARGE.match(line, column)):
        meant = f"{_SIDES[charge[1][0].lower()]}@{charge[2]}"
        span, mended = span._replace(end=charge.end() + 1), before + meant + line[charge.end() :]
        return _Slip(span, f"a charge is written `{meant}`", mended, safe=True)
    if "/" in word and any(int(n) > 25 for n in re.findall(r"[0-9]{2,9}", word)):
        message = f"`{word[:30]}` names a point that does not exist: they run from 1 to 24"
        return _Slip(span, message)

    wanted = next((say for name, say in _EXPECTED if name in expected), "the end of the line")
    if "PIPS" in expected and re.search("holds|discards", before, re.IGNORECASE):
        wanted = "a pair such as 63"
    message = f"expected {wanted}, but {f'found `{word[:30]}`' if word else 'the line ends'}"
    if respelled := _respelled(line, column + len(word)):
        return _Slip(span, message, *respelled)
    stray = re.match(r"[^\W\d]+(\s+[^\W\d]+)*(?!\S)", line[column:])
    if stray and before.strip() and before[-1].isspace() and "$END" in expected:
        message = f"`{word[:30]}` is a stray word: a remark goes in braces"
        return _Slip(span, message, f"{before}{{{stray[0]}}}{line[column + stray.end() :]}")
    return _Slip(span, message)


def _respelled(line: str, end: int) -> tuple[str, bool] | None:
    """The line with a near miss of a keyword before `end` put right, and whether that is sure."""
    for word in re.finditer(r"[A-Za-z]{2,12}", re.split("[#{]", line[:end])[0]):
        spelled = word[0].lower()
        known = spelled in _BY_LOWER or _SHORTENED.fullmatch(spelled)
        if not known and (close := get_close_matches(spelled, _BY_LOWER, 3, 0.65)):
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
