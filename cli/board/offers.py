"""What the board asks of a person, and the buttons for all that they may do.

An action is taken only if it is on offer, so nothing else needs checking.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from blotbook.analysis.play.midway import Midway, Way
from blotbook.analysis.play.session import Stage
from blotbook.analysis.rules.position import Hop, Lift, Shift
from blotbook.analysis.rules.power.steps import LETTERS
from blotbook.cli.board.entry import Entry, place_of
from blotbook.cli.board.lesson import Lesson
from blotbook.cli.board.sitting import Sitting
from blotbook.cli.render.summaries import result_text
from blotbook.notation.actions import BAR, IN, Charge, Piece, Roll, pair_name, play_text
from blotbook.notation.records import Call, Turn
from blotbook.notation.wording import listed


class Offer(NamedTuple):
    name: str
    label: str
    do: Callable[[], object]
    # The key that does the same, as browsers name it.
    key: str = ""
    # "first" for the usual next step, "on" for a choice that is in force, or "die".
    style: str = ""
    # The dice that are drawn on it in place of its label.
    faces: tuple[int, ...] = ()


class Panel(NamedTuple):
    prompt: str
    # The buttons that finish a step, and those that choose among dice or meanings.
    main: list[Offer]
    choices: list[Offer] = []  # noqa: RUF012


_CALLS = {
    Call.DOUBLES: ("Double", "d"),
    Call.TAKES: ("Take", "t"),
    Call.DROPS: ("Pass", "p"),
    Call.BEAVERS: ("Beaver", ""),
    Call.RACCOONS: ("Raccoon", ""),
}
_FITTING = {"high": "High: 4 5 6", "low": "Low: 1 2 3", "even": "Even: 2 4 6", "odd": "Odd: 1 3 5"}


def _calls(sitting: Sitting) -> list[Offer]:
    """Nobody may double who has seen a roll, but held pairs are always in view."""
    entry, letter = sitting.entry, sitting.session.speaker.letter
    if entry.corrects or (entry.turn and not entry.table.hand):
        return []
    return [
        Offer(call, _CALLS[call][0], partial(sitting.commit, f"{letter} {call}"), _CALLS[call][1])
        for call in sitting.session.calls
    ]


def _dice(sitting: Sitting) -> list[Offer]:
    faces = range(0 if sitting.entry.table.rules.dice == "dominoes" else 1, 7)
    return [
        Offer(f"die-{n}", str(n), partial(sitting.enter_die, n), str(n), "die", (n,)) for n in faces
    ]


def _pairs(sitting: Sitting) -> list[Offer]:
    table, turn = sitting.entry.table, sitting.entry.turn
    picked = turn and turn.roll.pair
    return [
        Offer(
            f"pair-{pair_name(pair)}",
            f"Pick {pair_name(pair)}",
            partial(sitting.pick, Roll(pair)),
            str(number) if sitting.session.is_dealt or None not in table.hand else "",
            "die on" if pair == picked else "die",
            pair,
        )
        for number, pair in enumerate(dict.fromkeys(table.hand), 1)
        if pair
    ]


def _take_back(sitting: Sitting) -> list[Offer]:
    entry, turn = sitting.entry, sitting.entry.turn
    if entry.digits:
        return [Offer("back", "Take back", entry.digits.pop, "Backspace")]
    if turn and turn.before:
        return [Offer("back", "Take back", partial(entry.go_to, turn.before), "Backspace")]
    if turn and not (sitting.session.is_dealt or entry.table.hand):
        return [Offer("back", "Other dice", partial(entry.go_to, None), "Backspace")]
    return []


def _entered(entry: Entry) -> str:
    return f" So far: {' '.join(map(str, entry.digits))}." if entry.digits else ""


def _before_the_moves(sitting: Sitting, name: str) -> Panel:
    entry, table = sitting.entry, sitting.entry.table
    main = [*_take_back(sitting), *_calls(sitting)]
    if table.hand and None not in table.hand:
        return Panel(f"{name}pick a pair to play.", main, _pairs(sitting))
    prompt = f"{name}enter the dice."
    if table.first_turn and table.rules.variant.white_opens:
        prompt = f"{name}enter the one die of the first turn."
    elif table.rules.family.red_dice and table.position.us.counts[IN] == 1:
        prompt = f"{name}enter the dice, the red one last."
    if sitting.session.is_anyones_turn and not entry.corrects:
        other = sitting.session.names[table.player.opponent]
        main.append(Offer("starter", f"{other} starts", sitting.change_starter, "s"))
    return Panel(prompt + _entered(entry), main, [*_pairs(sitting), *_dice(sitting)])


def _meaning(way: Way) -> str:
    turn, step = way.after, way.after.step
    if isinstance(step, Charge):
        return _FITTING[step.button]
    if isinstance(step, Lift):
        return "Declare the button answered"
    if isinstance(step, Shift) and isinstance(way.target, Piece):
        return f"Give the {way.target.face} a pip"
    if turn.state and isinstance(step, Hop):
        return f"Enter as a {step.face}"
    assert turn.before
    return play_text(turn.actions[len(turn.before.actions) :])


def _ways(entry: Entry, ways: list[Way]) -> list[Offer]:
    return [
        Offer(f"way-{way.after.actions[-1]}-{n}", _meaning(way), partial(entry.go_to, way.after))
        for n, way in enumerate(ways)
    ]


def _faces(entry: Entry, turn: Midway, held: Piece) -> Iterator[Offer]:
    """The other dice of a stack, which may be too small to point at."""
    faces = sorted({*turn.position.us.faces[held.place]}, reverse=True)
    if len(faces) > 1:
        for face in faces:
            hold = partial(entry.hold, Piece(held.place, face))
            style = "die on" if face == held.face else "die"
            yield Offer(f"face-{face}", f"The {face}", hold, str(face), style, (face,))


def _amendments(entry: Entry, turn: Midway) -> Iterator[Offer]:
    """Other ways to take the last step of power-transfer, and a way to repeat it."""
    step, before = turn.step, turn.before
    if isinstance(step, Shift):
        giver, taker = (
            LETTERS[end] if isinstance(end, int) else Piece(end.place, end.face + change)
            for end, change in zip(step, (-1, 1), strict=True)
        )
        for way in entry.ways:
            if (way.source, way.target) == (giver, taker):
                yield Offer("again", "One more pip", partial(entry.go_to, way.after), "+")
    if not (isinstance(step, Hop) and before and before.state) or entry.script is not None:
        return
    carried, state = Counter(step.pickups), before.state
    for n, piece in enumerate(before.passed(step)):
        is_carried = carried[piece] > 0
        carried[piece] -= 1
        pickups = [*step.pickups, piece]
        if is_carried:
            pickups = [*step.pickups]
            pickups.remove(piece)
        hop = step._replace(pickups=tuple(pickups))
        if is_carried or state.allows(hop):
            label = f"Pick up the {piece.face} on {piece.place}"
            yield Offer(
                f"pickup-{n}", label, partial(entry.amend, hop), "", "on" if is_carried else ""
            )
    other = step._replace(die=1 - step.die)
    if (
        len({*state.dice}) > 1
        and other._replace(pickups=()) in state.plain_hops()
        and state.allows(other)
    ):
        yield Offer("payer", f"Use die {LETTERS[other.die]} instead", partial(entry.amend, other))


def _while_holding(entry: Entry, turn: Midway) -> str:
    held, ways = entry.held, [way for way in entry.ways if way.source == entry.held]
    moves = any(isinstance(way.after.step, Hop) for way in ways)
    partners = any(isinstance(way.after.step, Shift) for way in ways)
    if entry.by_hand or not turn.state:
        return "Point at where it goes."
    if isinstance(held, str):
        uses = ["its point, to enter"] if moves else []
        uses += ["another of your dice, to give that a pip"] if partners else []
    else:
        uses = ["where it lands"] if moves else []
        uses += ["a thrown die, to give that a pip"] if partners else []
    return f"Point at {', or at '.join(uses)}." if uses else "This die cannot move."


def _what_next(entry: Entry, turn: Midway, name: str) -> str:
    if entry.choices:
        is_charge = isinstance(entry.choices[0].after.step, Charge)
        return "Which charge? The stack is stuck until all its dice fit." if is_charge else "Which?"
    if entry.held:
        return _while_holding(entry, turn)
    if entry.by_hand:
        return "Move the pieces as they were moved, whatever the dice allow."
    if turn.ruling.play:
        return "Confirm the turn." if turn.actions else "Nothing can move. Confirm to pass."
    if not turn.state:
        must = "enter from the bar" if turn.position.us.counts[BAR] else "move"
        return f"{name}{must} {listed(turn.dice)}."
    if not any(way.source for way in entry.ways):
        return "A die that has passed pips must be played, and this one cannot be: take back."
    if turn.position.us.counts[BAR]:
        return f"{name}enter from the bar first. Point at a die there, or at a thrown die."
    return f"{name}point at a thrown die or one of your own. To charge a stack, point at it."


def _under_way(sitting: Sitting, turn: Midway, name: str) -> Panel:
    entry, table = sitting.entry, sitting.entry.table
    prompt, main = _what_next(entry, turn, name), _take_back(sitting)
    choices = _ways(entry, entry.choices)
    if turn.state and isinstance(held := entry.held, Piece) and held.place != IN and not choices:
        lifts = [w for w in entry.ways if w.source is None and place_of(w.target) == held.place]
        choices = [*_faces(entry, turn, held), *_ways(entry, lifts)]
    elif not (choices or entry.held):
        choices = [*_amendments(entry, turn)]
    is_whole = turn.ruling.play is not None
    may_end = is_whole or entry.by_hand
    rerolls = table.hand and not (sitting.session.is_dealt or turn.position.us.all_off)
    if rerolls and may_end and not entry.held:
        prompt = f"Enter the re-roll to finish the turn.{_entered(entry)}"
        choices += _dice(sitting)
        if not sitting.session.is_played:
            missed = lambda: sitting.commit(f"{entry.line} -> xx")  # noqa: E731
            main.append(Offer("missed", "Re-roll not seen", missed))
    elif len({*table.hand}) > 1:
        choices += _pairs(sitting)
    if not rerolls or entry.corrects:
        label = "Let it stand" if entry.by_hand and not is_whole else "Confirm"
        confirm = lambda: sitting.commit(entry.line)  # noqa: E731
        main.append(Offer("confirm", label, confirm, "Enter", "first" if may_end else ""))
    return Panel(prompt, [*_calls(sitting), *main], choices)


def _looking_back(sitting: Sitting, index: int) -> Panel:
    events = sitting.recording.events
    game, event = events[index]
    main = [Offer("live", "Back to the game", partial(sitting.view, None), "Escape", "first")]
    if not sitting.session.is_played and isinstance(event.statement, Turn):
        main.append(Offer("correct", "Correct this turn", partial(sitting.correct, event), "c"))
    steps = (("earlier", "‹ Earlier", -1, "ArrowLeft"), ("later", "Later ›", 1, "ArrowRight"))
    choices = [
        Offer(name, label, partial(sitting.view, index + by), key)
        for name, label, by, key in steps
        if 0 <= index + by < len(events)
    ]
    return Panel(f"Game {game}, turn {event.turn}.", main, choices)


def _resting(sitting: Sitting) -> Panel:
    recording, names = sitting.recording, sitting.session.names
    assert recording.finished
    result = result_text(recording.finished, names)
    result = result.capitalize() if recording.finished.deadlocked else result
    prompt = "{}. The score is {}–{}.".format(result, *recording.referee.scores[0])
    if recording.winner is not None:
        return Panel(f"{prompt} {names[recording.winner]} wins the match.", [])
    return Panel(prompt, [Offer("next", "Next game", sitting.next_game, "Enter", "first")])


def panel(sitting: Sitting) -> Panel:
    session, entry = sitting.session, sitting.entry
    if sitting.viewed is not None:
        return _looking_back(sitting, sitting.viewed)
    if sitting.doubted:
        heed = Offer("heed", "Think again", sitting.heed_tutor, "Backspace", "first")
        return Panel(
            "The tutor calls this a blunder.",
            [heed, Offer("anyway", "Play it anyway", sitting.doubted)],
        )
    stage = Stage.TURN if entry.corrects else session.stage
    speaker = entry.table.player if stage is Stage.TURN else session.speaker
    name = f"{session.names[speaker]}, " if session.engine_side is None else "Your turn: "
    if entry.corrects:
        name = f"Correcting turn {entry.corrects.turn}: "
    elif sitting.is_resting:
        return _resting(sitting)
    elif not sitting.is_persons_turn:
        return Panel(f"{session.names[speaker]} is thinking.", [])
    if stage is Stage.DEALING:
        pairs = "pair" if entry.table.rules.variant.pairs == 1 else "pairs"
        prompt = f"{name}enter the opening {pairs}, a die at a time.{_entered(entry)}"
        return Panel(prompt, _take_back(sitting), _dice(sitting))
    if stage is Stage.ANSWER:
        stake, doubler = entry.table.betting.stake, session.names[speaker.opponent]
        prompt = f"{doubler} doubles. Take to play on for {stake}, or pass and lose {stake // 2}."
        return Panel(prompt, _calls(sitting))
    if stage is Stage.BEFORE_ROLL:
        roll = Offer("roll", "Roll", sitting.roll, "Enter", "first")
        return Panel(f"{name}roll, or raise the stake first.", [*_calls(sitting), roll])
    return _under_way(sitting, entry.turn, name) if entry.turn else _before_the_moves(sitting, name)


def guided(lesson: Lesson, leave: Offer) -> Panel:
    """Only what the guide asks for, and a way back."""
    words, name, _ = lesson.wanted
    if lesson.is_scene_over:
        onward = Offer("scene", "Go on", lesson.next_scene)
        last = leave._replace(label="Play a game") if lesson.is_last_scene else onward
        return Panel(words, [last._replace(key="Enter", style="first")])
    _, main, choices = panel(lesson)
    main = [each._replace(style="first") for each in main if each.name == name]
    is_pair = name.startswith("pair")
    return Panel(
        words,
        main,
        [
            c
            for c in choices
            if c.name == name
            or (lesson.entry.turn and not is_pair and not c.name.startswith("pair"))
        ],
    )


def _toggle(owner: object, name: str, value: object) -> Callable[[], None]:
    return partial(setattr, owner, name, value)


def tools(sitting: Sitting) -> Iterator[Offer]:
    """What can be done beside the next step."""
    session, entry = sitting.session, sitting.entry
    is_live = sitting.viewed is None and not (sitting.doubted or entry.corrects)
    is_deciding = is_live and sitting.is_persons_turn and session.stage is not Stage.DEALING
    has_question = entry.turn or entry.table.hand or session.calls
    if entry.corrects:
        yield Offer("cancel", "Leave it as it was", sitting.refresh)
    if is_deciding and sitting.advice and (play := sitting.advice.play):
        yield Offer(
            "advised", "Make that play", partial(entry.go_to, Midway.of(entry.table, play)), "h"
        )
    elif is_deciding and has_question and entry.table.holdings.known:
        yield Offer("hint", "Hint", sitting.ask_hint, "h")
    has_played = any(e.statement.player in sitting.people for _, e in sitting.recording.events)
    has_dealt = (
        not session.is_dealt and len(sitting.recording.game.unsaid.pairs) < 2 and entry.table.hand
    )
    if is_live and (has_played or has_dealt):
        yield Offer("undo", "Undo turn", sitting.undo, "u")
    if entry.turn and not session.is_played and not entry.turn.is_illegal:
        style = "on" if entry.by_hand else ""
        yield Offer(
            "illegal", "Illegal play", _toggle(entry, "by_hand", not entry.by_hand), "i", style
        )


def settings(sitting: Sitting) -> Iterator[Offer]:
    """What is seldom wanted."""
    tutor = _toggle(sitting, "has_tutor", not sitting.has_tutor)
    yield Offer("tutor", "Tutor", tutor, "", "on" if sitting.has_tutor else "")
    yield Offer("flip", "Flip board", _toggle(sitting, "bottom", sitting.bottom.opponent), "f")
    if sitting.is_persons_turn and sitting.session.stage is not Stage.DEALING:
        for what in ("", "gammon", "backgammon"):
            label = f"Resign a {what or 'game'}"
            yield Offer(f"resign-{what or 'game'}", label, partial(sitting.resign, what))
