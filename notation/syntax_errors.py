"""Says, in a player's words, why a line could not be parsed."""

import re
from difflib import get_close_matches

from lark import UnexpectedInput

from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span

_KEYWORDS = (
    *("doubles", "takes", "drops", "beavers", "raccoons", "resigns", "gammon", "backgammon"),
    *("wins", "holds", "has", "play", "pass", "stands", "Game", "cube", "White", "Black"),
    *("bar", "off", "high", "low", "even", "odd", "answer"),
)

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
    (r"\s*\[", 'a tag is written [Name "value"], one to a line, with \\" for a quote', None),
    (rf"({_TURN}[0-6]-?[0-6])[;.]?(?=\s+[^\s:]|\s*$)", "a colon must follow the roll", r"\1:"),
    (rf"{_TURN}[0-6]\s+[0-6]\s*:", "a roll is written 61 or 6-1, without a space", None),
    (rf"{_TURN}[\d-]*[7-9][\d-]*\s*:", "a die shows 1 to 6", None),
    (rf"{_TURN}\d{{3,}}\s*:", "a roll has two dice", None),
    (r"\s*(?:\d+\.\s*)?\d-?\d\s*:", "a turn starts with its player, W or B", None),
    (r"(\s*\d+)\)(?=\s*[wb])", "a turn number ends with a full stop", r"\1."),
    (r"\s*;", "a comment starts with #", "#"),
)


def describe_syntax_error(text: str, first_line: int, error: UnexpectedInput) -> Diagnostic:
    token = getattr(error, "token", None)
    at_end = token is not None and token.type == "$END"
    start = len(text.rstrip()) if at_end else error.pos_in_stream or 0
    number = first_line + text.count("\n", 0, start)
    line = text.split("\n")[number - first_line]
    column = start - text.rfind("\n", 0, start) - 1
    word = (line[column:].split() or [""])[0]
    span = Span(number, column + 1, column + 1 + max(len(word), 1))

    def fault(message: str, mended: str | None = None) -> Diagnostic:
        return Diagnostic(Code.SYNTAX, span, message, (Fix(number, mended),) if mended else ())

    def swap(new: str) -> str:
        return line[:column] + new + line[column + len(word) :]

    if word.startswith("{"):
        return fault("this annotation is never closed with }", line.rstrip() + "}")
    for shape, message, mend in _SLIPS:
        if slip := re.match(shape, line.rstrip(), re.IGNORECASE):
            return fault(message, mend and slip.expand(mend) + line[slip.end() :])

    expected = getattr(error, "expected", None) or getattr(error, "allowed", None) or ()
    if re.match(r"[-–—]>|→", word):
        return fault("a re-roll is one pair of dice, such as `-> 54`, or `-> xx` if it was missed")
    if "ACTION" in expected and re.fullmatch(r"\w+([-\\]\w+\*?)+(\(\d\))?", word):
        return fault("a move is written with a slash", swap(re.sub(r"[-\\]", "/", word)))
    if "/" in word and any(int(n) > 25 for n in re.findall(r"[0-9]{2,9}", word)):
        return fault(f"`{word[:30]}` names a point that does not exist: they run from 1 to 24")

    wanted = next((say for name, say in _EXPECTED if name in expected), "the end of the line")
    found = f"found `{word[:30]}`" if word else "the line ends"
    return fault(f"expected {wanted}, but {found}", _respelled(line, column + len(word)))


def _respelled(line: str, end: int) -> str | None:
    """The line with a near miss of a keyword put right, if it has one before `end`."""
    by_lower = {keyword.lower(): keyword for keyword in _KEYWORDS}
    for word in re.finditer(r"[A-Za-z]{2,12}", re.split("[#{]", line[:end])[0]):
        spelled = word[0].lower()
        if spelled not in by_lower and (close := get_close_matches(spelled, by_lower, 1, 0.65)):
            return line[: word.start()] + by_lower[close[0]] + line[word.end() :]
    return None
