"""Reads a line as its scribe meant it, where that takes the match: names, and a last `6-5`."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from lark import UnexpectedInput

from blotbook.notation.actions import BAR, OFF, Move
from blotbook.notation.blot.grammar import tokens
from blotbook.notation.blot.lines import parse_line, strict_line
from blotbook.notation.blot.scribe import Naming, Scribe
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span
from blotbook.notation.records import Aside, Player, Statement, Turn, Unreadable

_DASHED_PAIR = re.compile(r"([1-6])[-–—]([0-5])")
# A name that is not known is taken to have no more words than this.
_GUESSED_WORDS = 3


def _parsed(text: str, line: int) -> Statement | None:
    try:
        return strict_line(text, line)
    except UnexpectedInput:
        return None


def _by_name(text: str, line: int, scribe: Scribe) -> Statement | None:
    for naming in scribe.namings(text):
        if len(naming.players) != 1:
            continue
        if statement := _parsed(naming.lettered(text, naming.players[0]), line):
            return statement
    return None


def read_line(text: str, line: int, scribe: Scribe, *, rerolls: bool = True) -> Statement:
    """Like `parse_line`. What the grammar reads by itself is never taken for a name."""
    try:
        statement = strict_line(text, line)
    except UnexpectedInput:
        statement = _by_name(text, line, scribe) or _explained(text, line, scribe)
    dashed = "-" in text or not text.isascii()
    if dashed and rerolls and type(statement) is Turn and not statement.reroll:
        return settle_last_word(statement, text, scribe)
    return statement


def reread(old: Statement, text: str, scribe: Scribe) -> Statement | None:
    return readable(text, old.span.line, scribe)


def readable(text: str, line: int, scribe: Scribe) -> Statement | None:
    """Repairs try thousands of lines, so a bad one is not explained."""
    statement = _parsed(text, line) or _by_name(text, line, scribe)
    return settle_last_word(statement, text, scribe) if type(statement) is Turn else statement


def settle_last_word(turn: Turn, text: str, scribe: Scribe) -> Statement:
    """A last word such as `6-5` is the re-roll if no die is left to make that move."""
    if turn.reroll or turn.missed or not turn.words or turn.words[-1].line != turn.span.line:
        return turn
    at = turn.words[-1]
    before, after = text[: at.column - 1], text[at.end - 1 :]
    found = _DASHED_PAIR.fullmatch(text, at.column - 1, at.end - 1)
    if not (found and scribe.expects_rerolls):
        return turn
    high, low = int(found[1]), int(found[2])
    if not _could_move(turn, high, low):
        return replace(turn, actions=turn.actions[:-1], words=turn.words[:-1], reroll=(high, low))
    others = (text[word.column - 1 : word.end - 1] for word in turn.words[:-1])
    if any("/" not in other for other in others):
        return turn
    move, reroll = f"{turn.actions[-1]}", f"-> {high}{low}"
    message = f"`{found[0]}` could be the move `{move}` or the re-roll `{reroll}`: write which"
    fixes = tuple(Fix(at.line, before + meant + after) for meant in (move, reroll))
    return Unreadable(turn.span, text, Diagnostic(Code.SYNTAX, at, message, fixes))


def _could_move(turn: Turn, source: int, target: int) -> bool:
    """Whether the roll could make this move as well as the others."""
    thrown = turn.roll.dice * 2 if turn.roll.is_double else turn.roll.dice
    dice = [die for die in thrown if die]
    moves = [action for action in turn.actions[:-1] if isinstance(action, Move)]
    left = sum(dice) - sum((min(m.piece.place, BAR) - m.legs[-1].to) * m.times for m in moves)
    if sum(len(move.legs) * move.times for move in moves) >= len(dice):
        return False
    pips = source - target
    return pips <= left and (target == OFF or pips in (*dice, left, 2 * dice[0], 3 * dice[0]))


def unnamed(text: str, scribe: Scribe) -> Naming | None:
    """The fewest words at the start of a line, even none, in whose place a player would do."""
    namings = scribe.namings(text)[::-1]
    nothing = [naming._replace(end=naming.start, players=()) for naming in namings[:1]]
    for naming in (*nothing, *namings[:_GUESSED_WORDS], *(n for n in namings if n.players)):
        words = text[naming.start : naming.end]
        statement = _parsed(naming.replaced(text, "W"), 1)
        if statement and (naming.players or not re.search(r"[\d\[]", words)):
            return naming
    return None


def _explained(text: str, line: int, scribe: Scribe) -> Statement:
    known = scribe.named(text)
    if known and len(known.players) == 1:
        return _with_name(parse_line(known.lettered(text, known.players[0]), line), text, known)
    unreadable, naming = parse_line(text, line), unnamed(text, scribe)
    if naming is None or not isinstance(unreadable, Unreadable) or unreadable.respelling:
        return unreadable
    word = text[naming.start : naming.end].rstrip(":")
    white, black = (f"{player.letter} for {scribe.names[player]}" for player in Player)
    if naming.players:
        message = f"`{word}` could be either player: write {white} or {black}"
    elif word:
        message = f"`{word[:30]}` is neither player: write {white} or {black}"
    else:
        message = f"a line starts with its player: {white} or {black}"

    def likeness(player: Player) -> float:
        spellings = (player.name, *scribe.names[player].split())
        return max(SequenceMatcher(None, word.lower(), s.lower()).ratio() for s in spellings)

    first = text.partition("\n")[0]
    players = sorted(Player, key=likeness, reverse=True)
    fixes = tuple(Fix(line, naming.replaced(first, player.letter)) for player in players)
    at = Span(line, naming.start + 1, max(naming.end, naming.start + 1) + 1)
    return replace(unreadable, diagnostic=Diagnostic(Code.SYNTAX, at, message, fixes))


def _with_name(statement: Statement, text: str, naming: Naming) -> Statement:
    """Puts a player's name back into a line that could not be read, and into its fixes."""
    if not isinstance(statement, Unreadable):
        return statement
    head = statement.text[: naming.end]
    fixes = (
        fix._replace(text=text[: naming.end] + fix.text[naming.end :])
        if fix.text.startswith(head)
        else fix
        for fix in statement.diagnostic.fixes
    )
    return replace(statement, text=text, diagnostic=statement.diagnostic._replace(fixes=(*fixes,)))


def resembles_statement(text: str) -> bool:
    """Whether a line is a statement, a misspelt one, or a player's under any name."""
    if re.match(r"(?i)\s*(white|black) *: *\S", text):
        return True
    statement = parse_line(text)
    if not isinstance(statement, Unreadable) or statement.respelling:
        return type(statement) is not Aside
    if "PLAYER" in [token.type for token in tokens(text, "statement")[:-1]]:
        return True
    if text.lstrip().startswith("("):
        return resembles_statement(text.replace("(", " ", 1).rstrip(") "))
    naming = unnamed(text, Scribe())
    has_name = naming is not None and naming.end > naming.start
    return has_name and bool(re.search(r"\d:?\s+\S*\w[/-]\d|holds", text))


def with_player(typed: str, letter: str, scribe: Scribe) -> str:
    """A line as it is typed at a prompt, with its player put in if it needs one and has none."""
    found = tokens(typed, "statement")
    number = [token for token in found if token.type in ("TURN_NUMBER", "STOP")]
    rest = f"{letter} {typed[number[-1].end_pos if number else 0 :].strip()}"
    named = scribe.named(typed) and not _parsed(rest, 1)
    said = named or len(found) > len(number) or typed.lstrip().startswith(("#", "{", "(", ")"))
    return typed.strip() if said else rest
