"""Parses one `.blot` statement with the Lark grammar."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput

from blotbook.notation import limits
from blotbook.notation.actions import (
    Action,
    Charge,
    Roll,
    action_count,
    read_action,
    read_piece,
    read_roll,
    split_times,
)
from blotbook.notation.blot.syntax_errors import describe_syntax_error
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.records import (
    BLACK,
    NOWHERE,
    THE_MATCH,
    WHITE,
    Aside,
    Call,
    CubeAction,
    CubeAt,
    Has,
    Heading,
    Holds,
    Player,
    Resigns,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Unreadable,
    Wins,
)

_TIDY_TURN = re.compile(r"(?:([0-9]{1,6})\. )?([WB] [0-6]r?[0-6]r?): ([^-]+)(?: -> ([0-6]{2}))?")


def _player(word: str) -> Player:
    return WHITE if word[0] in "Ww" else BLACK


@lru_cache(maxsize=1024)
def _opening(word: str) -> tuple[Player, Roll]:
    return _player(word), read_roll(word)


def unquote(string: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", string[1:-1])


class _Statements(Transformer[Token, Statement]):
    """Builds statements as the parser goes. `parse_statement` gives them their place."""

    def aside(self, _: list[Token]) -> Aside:
        return Aside(NOWHERE)

    def tag(self, tokens: list[Token]) -> Tag:
        return Tag(NOWHERE, " ".join(tokens[0].split()), unquote(tokens[1]), tokens[1].value)

    def heading(self, tokens: list[Token]) -> Heading:
        number, *score = (int(token) for token in tokens if token.type == "NUMBER")
        crawford = tokens[-1].type == "CRAWFORD"
        return Heading(NOWHERE, number, (score[0], score[1]) if score else None, crawford)

    def holds(self, tokens: list[Token]) -> Holds:
        return Holds(NOWHERE, _player(tokens[0]), tuple(read_roll(t).pair for t in tokens[1:]))

    def has(self, tokens: list[Token]) -> Has:
        pieces, charges, buttons = [], [], {}
        for token in tokens[1:]:
            word, count = split_times(token)
            if token.type == "PIECES":
                pieces.append((read_piece(word), count))
            elif token.type == "BUTTONS":
                buttons[word] = count
            else:
                button, point = word.split("@")
                charges.append(Charge(button, int(point)))
        unused = buttons.get("hl"), buttons.get("eo")
        return Has(NOWHERE, _player(tokens[0]), tuple(pieces), tuple(charges), unused)

    def cube_at(self, tokens: list[Token]) -> CubeAt:
        return CubeAt(NOWHERE, int(tokens[0]), _player(tokens[1]) if tokens[1:] else None)

    def to_play(self, tokens: list[Token]) -> ToPlay:
        return ToPlay(NOWHERE, _player(tokens[0]), read_roll(tokens[1]) if tokens[1:] else None)

    def turn(self, tokens: list[Any]) -> Turn:
        number, _, opening = tokens[0].value.rpartition(".")
        turn = Turn(NOWHERE, *_opening(opening.lstrip()), number=int(number) if number else None)
        actions, words = [], []
        for token in tokens[1:]:
            if token.type == "ACTION":
                actions.append(read_action(token.value))
                words.append(Span(token.line, token.column, token.column + len(token)))
            elif token.type == "REROLL":
                turn.missed = token[-1] in "xX"
                turn.reroll = None if turn.missed else read_roll(token.value).pair
            elif token.type == "STANDS":
                turn.stands = True
            else:
                turn.mark = turn.mark or token.value
        turn.actions, turn.words = tuple(actions), tuple(words)
        return turn

    def cube_action(self, tokens: list[Token]) -> CubeAction:
        player, verb, *rest = tokens
        extras = {token.type: token.value for token in rest}
        call = Call(verb.lower() if verb.type == "RAISE" else verb.type.lower())
        value = int(extras["NUMBER"]) if "NUMBER" in extras else None
        return CubeAction(NOWHERE, _player(player), call, value, extras.get("MARK", ""))

    def resigns(self, tokens: list[Token]) -> Resigns:
        multiple = {"GAMMON": 2, "BACKGAMMON": 3, "MATCH": THE_MATCH}.get(tokens[-1].type, 1)
        return Resigns(NOWHERE, _player(tokens[0]), multiple)

    def wins(self, tokens: list[Token]) -> Wins:
        return Wins(NOWHERE, _player(tokens[0]), int(tokens[1]), settled=len(tokens) > 2)


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("blot.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", transformer=_Statements(), maybe_placeholders=False)


@cache
def _action_terminal() -> re.Pattern[str]:
    return re.compile(_parser().get_terminal("ACTION").pattern.to_regexp())


@lru_cache(maxsize=8192)
def _action(word: str) -> Action | None:
    return read_action(word) if _action_terminal().fullmatch(word) else None


def parse_tidy_turn(text: str, line: int) -> Turn | None:
    """A shortcut for a bare turn as `fmt` writes it. It must agree with `parse_statement`."""
    found = _TIDY_TURN.fullmatch(text)
    if not found:
        return None
    actions, words, column = [], [], found.start(3) + 1
    for word in () if found[3] == "pass" else found[3].split(" "):
        action = _action(word)
        if action is None:
            return None
        actions.append(action)
        words.append(Span(line, column, column + len(word)))
        column += len(word) + 1
    turn = Turn(Span(line, 1, len(text) + 1), *_opening(found[2]), tuple(actions), tuple(words))
    turn.reroll = read_roll(found[4]).pair if found[4] else None
    turn.number = int(found[1]) if found[1] else None
    return turn if action_count(turn.actions) <= limits.TURN_ACTIONS else None


def parse_statement(text: str, first_line: int, span: Span) -> Statement:
    """The statement in `text`, whose words stand at `span`. Bad text gives an `Unreadable`."""
    try:
        statement: Statement = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        return Unreadable(
            span, text, describe_syntax_error(text, first_line, error, _parser().parse)
        )
    statement.span = span
    if type(statement) is Turn:
        if action_count(statement.actions) > limits.TURN_ACTIONS:
            message = f"a turn may have at most {limits.TURN_ACTIONS} actions"
            return Unreadable(span, text, Diagnostic(Code.TOO_LARGE, span, message))
        statement.words = tuple([Span(first_line + n - 1, a, b) for n, a, b in statement.words])
    return statement
