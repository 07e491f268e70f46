"""Runs the Lark grammar, and builds what each of its rules stands for."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from lark import Lark, Token, Transformer, UnexpectedInput

from blotbook.notation.actions import (
    BAR,
    IN,
    OFF,
    Action,
    Answer,
    Charge,
    Leg,
    Move,
    Piece,
    Roll,
    Transfer,
    pair_name,
)
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import (
    BLACK,
    NOWHERE,
    THE_MATCH,
    WHITE,
    Aside,
    Call,
    Closing,
    CubeAction,
    CubeAt,
    Discards,
    Has,
    Heading,
    Holds,
    Player,
    Resigns,
    SideLine,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Wins,
)

Start = Literal["statement", "word", "draft", "play", "roll", "hand"]

_PLACES = {"BAR": BAR, "IN": IN, "OFF": OFF, "ZERO": OFF}


class Phrase(NamedTuple):
    """What a rule was built into, with the same attributes as a token."""

    type: str
    value: Any
    start_pos: int = 0
    end_pos: int = 0


Parts = Sequence[Any]
"""Tokens and phrases."""


class Draft(NamedTuple):
    """As much of a turn as has been typed."""

    player: Player | None
    roll: Roll | None
    # The colon after the roll is there.
    picked: bool
    # None until a play is written. A pass has no actions.
    actions: tuple[Action, ...] | None
    # The re-roll as it is written tidily, or nothing.
    reroll: str
    # A mark, `stands` or a remark is there.
    annotated: bool


def unquote(string: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", string[1:-1])


def _all(parts: Parts, kind: str) -> list[Any]:
    return [part.value for part in parts if part.type == kind]


def _first(parts: Parts, kind: str, default: Any = None) -> Any:
    return next((part.value for part in parts if part.type == kind), default)


def _phrase(kind: str, value: object, parts: Parts) -> Phrase:
    return Phrase(kind, value, parts[0].start_pos, parts[-1].end_pos)


def _place(token: Token) -> int:
    return int(token) if token.type == "POINT" else _PLACES[token.type]


def _player(token: Token) -> Player:
    return WHITE if token.value[0] in "Ww" else BLACK


def build_turn(parts: Iterable[Any], words: tuple[Span, ...], span: Span) -> Turn:
    """The turn with these parts, whether they were parsed together or remembered one by one."""
    turn, actions = Turn(span, WHITE, Roll(()), (), words), []
    for part in parts:
        kind = part.type
        if kind == "action":
            actions.append(part.value)
        elif kind == "pick":
            turn.roll = part.value
        elif kind == "PLAYER":
            turn.player = _player(part)
        elif kind == "number":
            turn.number = part.value
        elif kind == "reroll":
            turn.reroll, turn.missed = part.value, part.value is None
        elif kind == "MARK":
            turn.mark = turn.mark or part.value
        elif kind == "STANDS":
            turn.stands = True
    turn.actions = tuple(actions)
    return turn


class _Builder(Transformer[Token, Any]):
    """Statements come without their place. A turn stays a list of parts, until it has one."""

    def roll(self, parts: Parts) -> Phrase:
        dice: list[int] = []
        red = []
        for token in parts:
            if token.type == "RED":
                red.append(len(dice) - 1)
            else:
                dice.append(int(token))
        return Phrase("roll", Roll(tuple(dice), tuple(red)))

    def pick(self, parts: Parts) -> Phrase:
        return Phrase("pick", parts[0].value)

    def pair(self, parts: Parts) -> Phrase:
        return Phrase("pair", self.roll(parts).value.pair)

    def hand(self, parts: Parts) -> Phrase:
        return Phrase("hand", tuple(_all(parts, "pair")))

    def reroll(self, parts: Parts) -> Phrase:
        if parts[0].type in ("LAST_PAIR", "BRACKETED"):
            return Phrase("reroll", Roll(tuple(map(int, filter(str.isdigit, parts[0])))).pair)
        return Phrase("reroll", _first(parts, "pair"))

    def number(self, parts: Parts) -> Phrase:
        return Phrase("number", int(parts[0]))

    def piece(self, parts: Parts) -> Phrase:
        return _phrase("piece", Piece(_place(parts[-1]), int(_first(parts, "FACE", 0))), parts)

    def pickup(self, parts: Parts) -> Phrase:
        return _phrase("pickup", parts[0].value, parts)

    def leg(self, parts: Parts) -> Phrase:
        hit, pickups = parts[-1].type == "HIT", tuple(_all(parts, "pickup"))
        return _phrase("leg", Leg(_place(parts[len(pickups)]), hit, pickups), parts)

    def times(self, parts: Parts) -> Phrase:
        return _phrase("times", int(_first(parts, "TIMES")), parts)

    def move(self, parts: Parts) -> Phrase:
        legs = _all(parts, "leg")
        if parts[-1].type == "HIT":
            legs[-1] = legs[-1]._replace(hit=True)
        move = Move(parts[0].value, tuple(legs), _first(parts, "times", 1))
        return _phrase("action", move, parts)

    def transfer(self, parts: Parts) -> Phrase:
        source, target = (p.value.lower() if p.type == "THROWN" else p.value for p in parts[:2])
        return _phrase("action", Transfer(source, target, _first(parts, "times", 1)), parts)

    def charge(self, parts: Parts) -> Phrase:
        return _phrase("action", Charge(parts[0].value.lower(), int(parts[1])), parts)

    def answer(self, parts: Parts) -> Phrase:
        return _phrase("action", Answer(int(parts[1])), parts)

    def play(self, parts: Parts) -> Phrase:
        return Phrase("play", parts)

    def turn(self, parts: Parts) -> list[Any]:
        return [inner for p in parts for inner in (p.value if p.type == "play" else [p])]

    def draft(self, parts: Parts) -> Draft:
        player, play = (next((p for p in parts if p.type == k), None) for k in ("PLAYER", "play"))
        return Draft(
            player and _player(player),
            _first(parts, "roll"),
            bool(_first(parts, "COLON")),
            play and tuple(_all(play.value, "action")),
            "".join(f"-> {pair_name(pair)}" for pair in _all(parts, "reroll")),
            any(part.type in ("MARK", "STANDS") for part in parts),
        )

    def numbered(self, parts: Parts) -> object:
        *number, said = parts
        return [*number, *said] if isinstance(said, list) else said

    def aside(self, _: Parts) -> Statement:
        return Aside(NOWHERE)

    def side_line(self, _: Parts) -> Statement:
        return SideLine(NOWHERE)

    def closing(self, _: Parts) -> Statement:
        return Closing(NOWHERE)

    def tag(self, parts: Parts) -> Statement:
        return Tag(NOWHERE, " ".join(parts[0].split()), unquote(parts[1]), parts[1].value)

    def unquoted_tag(self, parts: Parts) -> Statement:
        name, value = re.split(r"[\s:=]+", parts[0], maxsplit=1)
        return Tag(NOWHERE, name, re.sub(r"^['‘](.*)['’]$", r"\1", value.strip()))

    def heading(self, parts: Parts) -> Statement:
        number, *score = map(int, _all(parts, "NUMBER"))
        crawford = parts[-1].type == "CRAWFORD"
        return Heading(NOWHERE, number, (score[0], score[1]) if score else None, crawford)

    def holds(self, parts: Parts) -> Statement:
        return Holds(NOWHERE, _player(parts[0]), parts[2].value)

    def discards(self, parts: Parts) -> Statement:
        return Discards(NOWHERE, parts[0].value)

    def stack(self, parts: Parts) -> Phrase:
        return Phrase("stack", (_first(parts, "piece", Piece(OFF)), int(_first(parts, "COUNT", 1))))

    def buttons(self, parts: Parts) -> Phrase:
        return Phrase("buttons", (parts[0].lower(), int(parts[1])))

    def has(self, parts: Parts) -> Statement:
        stacks, charges = (tuple(_all(parts, kind)) for kind in ("stack", "action"))
        unused = dict(_all(parts, "buttons"))
        buttons = unused.get("hl"), unused.get("eo")
        return Has(NOWHERE, _player(parts[0]), stacks, charges, buttons)

    def cube_at(self, parts: Parts) -> Statement:
        return CubeAt(NOWHERE, int(parts[0]), _player(parts[1]) if parts[1:] else None)

    def to_play(self, parts: Parts) -> Statement:
        return ToPlay(NOWHERE, _player(parts[0]), _first(parts, "roll"))

    def cube_action(self, parts: Parts) -> Statement:
        verb, value = parts[1], _first(parts, "NUMBER")
        raised = f"{verb.lower().removeprefix('re').removesuffix('s')}s"
        call = Call(raised if verb.type == "RAISE" else verb.type.lower())
        mark = _first(parts, "MARK", "")
        return CubeAction(NOWHERE, _player(parts[0]), call, value and int(value), mark)

    def resigns(self, parts: Parts) -> Statement:
        multiple = {"GAMMON": 2, "BACKGAMMON": 3, "MATCH": THE_MATCH}.get(parts[-1].type, 1)
        return Resigns(NOWHERE, _player(parts[0]), multiple)

    def wins(self, parts: Parts) -> Statement:
        if len(parts) == 1:
            return Wins(NOWHERE, _player(parts[0]), 0, has_points=False)
        return Wins(NOWHERE, _player(parts[0]), int(parts[1]), settled=parts[-1].type == "SETTLED")


@cache
def _parser() -> Lark:
    return Lark(
        Path(__file__).with_name("blot.lark").read_text("utf-8"),
        parser="lalr",
        start=list(get_args(Start)),
        transformer=_Builder(),
        maybe_placeholders=False,
    )


def parse(text: str, start: Start) -> Any:
    """Raises Lark's `UnexpectedInput`."""
    return _parser().parse(text, start)


def tokens(text: str, start: Start) -> list[Token]:
    """The tokens of a text, as far as it makes sense."""
    parser, found = _parser().parse_interactive(text, start), list[Token]()
    with suppress(UnexpectedInput):
        for token in parser.lexer_thread.lex(parser.parser_state):  # type: ignore[no-untyped-call]
            parser.feed_token(token)
            found.append(token)
    return found


# Cached by the parser's stack, since Lark finds each answer by trying every terminal.
_accepted: dict[tuple[object, ...], set[str]] = {}


def expected_after(text: str, start: Start) -> set[str]:
    """The terminals that could follow a text. `$END` means that it could stop there."""
    parser = _parser().parse_interactive(text, start)
    with suppress(UnexpectedInput):
        parser.exhaust_lexer()
        stack = tuple(parser.parser_state.state_stack)
        if stack not in _accepted:
            _accepted[stack] = parser.accepts()  # type: ignore[no-untyped-call]
        return _accepted[stack]
    return set()
