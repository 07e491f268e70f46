"""What the board asks and offers at each stage of a match."""

from collections.abc import Callable, Iterator
from functools import partial

from blotbook.analysis.play.midway import Midway
from blotbook.analysis.play.session import Stage
from blotbook.cli.board.entry import Entry
from blotbook.cli.board.panel import Offer, Panel
from blotbook.cli.board.pointing import choices, what_next
from blotbook.cli.board.sitting import Sitting
from blotbook.cli.render.summaries import result_text
from blotbook.notation.actions import IN, Roll, pair_name
from blotbook.notation.records import Call, Turn

_CALLS = {
    Call.DOUBLES: ("Double", "d"),
    Call.TAKES: ("Take", "t"),
    Call.DROPS: ("Pass", "p"),
    Call.BEAVERS: ("Beaver", ""),
    Call.RACCOONS: ("Raccoon", ""),
}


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
        Offer(f"die-{n}", "", partial(sitting.enter_die, n), str(n), "die", (n,)) for n in faces
    ]


def pairs(sitting: Sitting) -> list[Offer]:
    table, turn = sitting.entry.table, sitting.entry.turn
    picked = turn and turn.roll.pair
    return [
        Offer(
            f"pair-{pair_name(pair)}",
            "",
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
        return Panel(f"{name}pick a pair to play.", main, pairs(sitting))
    prompt = f"{name}enter the dice."
    if table.first_turn and table.rules.variant.white_opens:
        prompt = f"{name}enter the one die of the first turn."
    elif table.rules.family.red_dice and table.position.us.counts[IN] == 1:
        prompt = f"{name}enter the dice, the red one last."
    if sitting.session.is_anyones_turn and not entry.corrects:
        other = sitting.session.names[table.player.opponent]
        main.append(Offer("starter", f"{other} starts", sitting.change_starter, "s"))
    return Panel(prompt + _entered(entry), main, [*pairs(sitting), *_dice(sitting)])


def _under_way(sitting: Sitting, turn: Midway, name: str) -> Panel:
    entry, table, is_whole = sitting.entry, sitting.entry.table, turn.ruling.play is not None
    prompt, main = what_next(entry, turn, name), [*_calls(sitting), *_take_back(sitting)]
    may_end = is_whole or entry.by_hand
    others = [*choices(entry, turn), *(pairs(sitting) if len({*table.hand}) > 1 else ())]
    needs_reroll = table.hand and not (sitting.session.is_dealt or turn.position.us.all_off)
    if needs_reroll and may_end and not entry.held:
        prompt = f"Enter the re-roll to finish the turn.{_entered(entry)}"
        others = [*_dice(sitting), *(each._replace(key="") for each in others)]
        if not sitting.session.is_played:
            main.append(Offer("missed", "Re-roll not seen", partial(sitting.confirm, "xx")))
    if not needs_reroll or entry.corrects:
        label = "Let it stand" if entry.by_hand and not is_whole else "Confirm"
        main.append(Offer("confirm", label, sitting.confirm, "Enter", "first" if may_end else ""))
    return Panel(prompt, main, others)


def _looking_back(sitting: Sitting, index: int) -> Panel:
    events = sitting.recording.events
    game, event = events[index]
    main = [Offer("live", "Back to the game", partial(sitting.view, None), "Escape", "first")]
    if not sitting.session.is_played and isinstance(event.statement, Turn):
        main.append(Offer("correct", "Correct this turn", partial(sitting.correct, event), "c"))
    steps = (("earlier", "‹ Earlier", -1, "ArrowLeft"), ("later", "Later ›", 1, "ArrowRight"))
    others = [
        Offer(name, label, partial(sitting.view, index + by), key)
        for name, label, by, key in steps
        if 0 <= index + by < len(events)
    ]
    return Panel(f"Game {game}, turn {event.turn}.", main, others)


def _resting(sitting: Sitting) -> Panel:
    recording, names = sitting.recording, sitting.session.names
    assert recording.finished
    result = result_text(recording.finished, names)
    result = result.capitalize() if recording.finished.deadlocked else result
    prompt = "{}. The score is {}–{}.".format(result, *recording.referee.scores[0])
    if recording.winner is not None:
        return Panel(f"{prompt} {names[recording.winner]} wins the match.", [])
    return Panel(prompt, [Offer("next", "Next game", sitting.next_game, "Enter", "first")])


def next_step(sitting: Sitting) -> Panel:
    session, entry = sitting.session, sitting.entry
    if sitting.viewed is not None:
        return _looking_back(sitting, sitting.viewed)
    if sitting.doubted:
        heed = Offer("heed", "Think again", sitting.heed_tutor, "Backspace", "first")
        return Panel(
            "The tutor calls this a blunder.",
            [Offer("anyway", "Play it anyway", sitting.doubted), heed],
        )
    stage = Stage.TURN if entry.corrects else session.stage
    speaker = entry.table.player if stage is Stage.TURN else session.speaker
    name = f"{session.names[speaker]}, " if session.engine_side is None else "Your turn: "
    if entry.corrects:
        name = f"Correcting turn {entry.corrects.turn}: "
    elif sitting.is_resting:
        return _resting(sitting)
    elif sitting.is_waiting or (stage is Stage.DEALING and session.is_dealt):
        return Panel("One moment.", [])
    elif not sitting.is_persons_turn:
        return Panel(f"{session.names[speaker]} is thinking.", [])
    if stage is Stage.DEALING:
        held = "pair" if entry.table.rules.variant.pairs == 1 else "pairs"
        prompt = f"{name}enter the opening {held}, a die at a time.{_entered(entry)}"
        return Panel(prompt, _take_back(sitting), _dice(sitting))
    if stage is Stage.ANSWER:
        stake, doubler = entry.table.betting.stake, session.names[speaker.opponent]
        prompt = f"{doubler} doubles. Take to play on for {stake}, or pass and lose {stake // 2}."
        return Panel(prompt, _calls(sitting))
    if stage is Stage.BEFORE_ROLL:
        roll = Offer("roll", "Roll", sitting.roll, "Enter", "first")
        return Panel(f"{name}roll, or raise the stake first.", [*_calls(sitting), roll])
    return _under_way(sitting, entry.turn, name) if entry.turn else _before_the_moves(sitting, name)


def _toggle(owner: object, name: str, value: object) -> Callable[[], None]:
    return partial(setattr, owner, name, value)


def _tools(sitting: Sitting) -> Iterator[Offer]:
    session, entry = sitting.session, sitting.entry
    is_live = sitting.viewed is None and not (sitting.doubted or entry.corrects)
    is_deciding = is_live and sitting.is_persons_turn and session.stage is not Stage.DEALING
    has_question = entry.turn or entry.table.hand or session.calls
    if entry.corrects:
        yield Offer("cancel", "Leave it as it was", sitting.refresh)
    if is_deciding and sitting.advice and (play := sitting.advice.play):
        advised = Midway.of(entry.table, play)
        if not entry.turn or (entry.turn.roll, entry.turn.position) != (advised.roll, play.after):
            yield Offer("advised", "Make that play", partial(entry.go_to, advised), "h")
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


def _settings(sitting: Sitting) -> Iterator[Offer]:
    tutor = _toggle(sitting, "has_tutor", not sitting.has_tutor)
    yield Offer("tutor", "Tutor", tutor, "", "on" if sitting.has_tutor else "")
    yield Offer("flip", "Flip board", _toggle(sitting, "bottom", sitting.bottom.opponent), "f")
    if sitting.is_persons_turn and sitting.session.stage is not Stage.DEALING:
        for what in ("", "gammon", "backgammon"):
            label = f"Resign a {what or 'game'}"
            yield Offer(f"resign-{what or 'game'}", label, partial(sitting.resign, what))


def panel_of(sitting: Sitting, new_game: Offer) -> Panel:
    panel = next_step(sitting)
    if sitting.recording.winner is not None and not panel.main:
        panel = panel._replace(main=[new_game._replace(style="first")])
    return panel._replace(tools=[*_tools(sitting)], settings=[*_settings(sitting), new_game])
