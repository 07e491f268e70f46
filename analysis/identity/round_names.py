"""What clubs call their rounds, and which of those names mean the same."""

import re
from functools import lru_cache

from blotbook.analysis.identity.names import name_key
from blotbook.notation.wording import folded

_FINAL = r"fina(?:l|le|ali|la)[ns]?|finais|финала?"


def _stage(players: int, words: str) -> re.Pattern[str]:
    """A stage may also be named by its players or by its matches, as in `Last 16` and `1/8`."""
    figures = rf"(?:last|top|round of|ro) ?{players}|1[/⁄]{players // 2}(?:e|th)?"
    return re.compile(rf"(?:{figures}|{words})(?:[- ]?(?:d[eiu] )?(?:{_FINAL}))?")


STAGES = {
    "last 256": _stage(256, "l256|128e"),
    "last 128": _stage(128, "l128|64e"),
    "last 64": _stage(64, "l64|32e"),
    "last 32": _stage(32, "l32|16e|sechzehntel|seiziemes?|sedicesimi|dieciseisavos"),
    "last 16": _stage(16, "l16|8e|af|achtel|achtste|huitiemes?|ottavi|octavos|oitavas|attondels"),
    "quarter-final": _stage(
        8,
        r"[qvk][./-]?f\.?|qtrs?|quarters?|viertel|k[vw]arts?|quarts?|quarti|cuartos|quartas|ceyrek|cwierc",
    ),
    "semi-final": _stage(4, r"[shd][./-]?f\.?|semis?|halb|halve|demies?|demi|meias?|yari|pol|полу"),
    "third place": re.compile(
        r"(?:(?:spiel um |match for )?(?:(?:third|3(?:rd|er?|\.|o)?)(?:[/-]4(?:th)?)?[- ]?"
        r"(?:place|platz|plaats|posto|puesto|lugar)|platz 3)|3rd/4th|bronze|petite finale"
        r"|kleine?s? finale)(?: play-?off| match| final)?"
    ),
    "final": re.compile(rf"f|endspiel|finalissima|(?:the )?(?:{_FINAL})"),
}
"""The stages of a knock-out, in the order in which they are played."""


@lru_cache(4096)
def round_name(written: str) -> str:
    """`Round 2`, `R2`, `2nd round` and `02` are all round 2."""
    key = name_key(written)
    if numbered := re.fullmatch(r"(?:round|rnd|rd|r)?\W*0*(\d+)(?:st|nd|rd|th|\.)?( round)?", key):
        return numbered[1]
    bare = key.removeprefix("round").strip()
    plain = {folded(each).replace("ı", "i").replace("ł", "l") for each in (key, bare)}
    return next((name for name, shape in STAGES.items() if any(map(shape.fullmatch, plain))), bare)
