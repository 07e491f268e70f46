"""Tells an unrelated file from a record or results that blotbook cannot read."""

import re
from collections.abc import Iterable

from blotbook.notation.diagnostics import NotARecordError, UnreadableError

_OTHER_FORMATS = {
    ".bgf": "a BGBlitz .bgf",
    ".ogxm": "an .ogxm",
    ".gva": "a GammonView .gva",
    ".gvab": "a GammonView .gvab",
    ".sgg": "a GridGammon .sgg",
    ".tmg": "a TrueMoneyGames .tmg",
}
_MAGIC = {".bgf": re.compile(rb'\{\s*"format"\s*:\s*"BGF"'), ".ogxm": re.compile(rb"OGXM")}
_SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")

# The start of blotbook's own web pages and JSON, and the end of its articles.
_JSON = re.compile(r'\{"(path|rank|player|match|roll)": ')
_PAGE = re.compile(r'<!doctype html>\s[^!]{0,200}<link rel="icon" href="data:,">')
_ARTICLE = re.compile(r"\n---\s+(Analysed by blotbook at level \w+\. )?Arrows show what was played")

_TURN = re.compile(r"(?<!\d)[1-6]-?[1-6]:?\s+(?:bar|\d\d?)[/-](?:off|\d\d?)(?![\d/-])", re.I)
_ROW = re.compile(rf"^[^\w\n]{{0,40}}(?:\d{{1,3}}[^\w\n]{{1,40}})?{_TURN.pattern}", re.I | re.M)
_LEAST_TURNS = 4
_POINTS = r"(?:1?\d|2[0-5])"
_SCORE = re.compile(rf"(?<![\w/.:-]){_POINTS} ?[-–—:] ?{_POINTS}(?![\w/:-]|\.\d)")
# What else is written like a score.
_RANGE = re.compile(
    r"\b(?:round|table|board|week|day|hour)s?:? \d+ ?[-–—] ?\d|\d:[1-5]\d\b"
    r"|\d (?:[ap]m|jan|feb|march|april|may|june|july|aug|sept|oct|nov|dec)",
    re.I,
)
_NUMBERED = re.compile(r"\b(round|table|board|room|seat|week|day) \d", re.I)
_RESULTS_TITLE = re.compile(r"(^|[,;|\t])[ \"]*(winner|result|score)[ \"]*($|[,;|\t])", re.I)
_ROSTER_TITLE = re.compile(r"\b(first|last|sur) ?name\b", re.I)
_BETWEEN = re.compile(r"[,;|\t]|\s\s|\s(?:-|v|vs|beats?|bt|def|defeated|lost to)\.?\s", re.I)
# The header of a table of standings has these words as cells of their own.
_CELL = r"(?:^|[,;|\t]|  )[ \"]*(?:(?:matches |games )?(?:{}))(?=[ \"]*(?:$|[,;|\t])|  )"
STANDINGS = re.compile(f"{_CELL.format('wins|won')}.*{_CELL.format('losses|lost')}", re.I)
_LEAST_SHARE = 0.4


def is_published(text: str) -> bool:
    """Whether blotbook wrote this as a report. It may quote moves, and could pass for a record."""
    return bool(_PAGE.match(text) or _JSON.match(text) or _ARTICLE.search(text))


def has_turns(text: str) -> bool:
    """Whether it has more of them than a note would quote."""
    return len(_TURN.findall(text)) >= (2 if _ROW.search(text) else _LEAST_TURNS)


def resembles_result(line: str) -> bool:
    """Whether a line is two names and a score, in any layout."""
    parts = [part.strip(' "') for part in _BETWEEN.split(_SCORE.sub(",", line[:300]))]
    names = [part for part in parts if re.search(r"[^\W\d]", part) and len(part.split()) <= 4]
    # A row of a crosstable has one name and several scores.
    if scores := len(_SCORE.findall(line[:300])):
        return bool(names) and len(names) + scores > 2 and not _RANGE.search(line[:300])
    if len(names) != 2 or _NUMBERED.search(line[:300]):
        return False
    after_a_name = parts[parts.index(names[0]) :]
    return sum(bool(re.fullmatch(rf"(\D+ )?{_POINTS}", part)) for part in after_a_name) >= 2


def resemble_results(lines: Iterable[str]) -> bool:
    """A table of standings has scores too, but is made from the results."""
    written = [line[:300] for line in lines if re.search(r"\w", line)][:200]
    if not written or any(map(STANDINGS.search, written[:10])):
        return False
    titles = [line for line in written[:-1][:10] if re.search(r"[,;|\t].*[,;|\t]", line)]
    if any(map(_ROSTER_TITLE.search, titles)):
        return False
    if any(map(_RESULTS_TITLE.search, titles)):
        return True
    return sum(map(resembles_result, written)) >= _LEAST_SHARE * len(written)


def headless_results(line: int = 1) -> UnreadableError:
    message = "this looks like results, but has no header row such as white, black, score"
    return UnreadableError(message, line=line)


def explained(error: NotARecordError, head: bytes, suffix: str) -> UnreadableError:
    """The error for a file that starts like this. Only a `NotARecordError` lets it be skipped."""
    kind = next((name for name, magic in _MAGIC.items() if magic.match(head)), suffix)
    if kind in _OTHER_FORMATS:
        return UnreadableError(
            f"this is {_OTHER_FORMATS[kind]} file, which blotbook does not read: "
            "export the match as .mat"
        )
    if suffix in _SPREADSHEETS:
        return UnreadableError(
            "this spreadsheet is damaged, has a password or is in another format: "
            "save it as .xlsx, .ods or .csv"
        )
    # Only digits and punctuation matter here, so any encoding will do.
    text = re.sub(r"<[^<>\n]*>", " ", head.replace(b"\0", b"").decode(errors="replace"))
    if has_turns(text):
        return UnreadableError(
            "this has backgammon moves, but not in a format that blotbook reads: "
            "export the match as .mat, or keep only the record"
        )
    if resemble_results(text.replace("\ufffd", "x").splitlines()):
        return headless_results()
    return error
