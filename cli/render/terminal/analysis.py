"""The report of `analyze`: the players, and then their mistakes."""

from collections.abc import Iterator

from click import style

from blotbook.analysis.decisions import (
    ERROR,
    LEAST_LOSS,
    Decision,
    GameReview,
    MatchReview,
    Tally,
)
from blotbook.analysis.reasons.wording import reason, verdict
from blotbook.analysis.replay.results import GameReplay
from blotbook.cli.render.figures import ROUGH
from blotbook.cli.render.reviews import holding_text, players_table, review_notes, stakes_text
from blotbook.cli.render.summaries import result_text
from blotbook.cli.render.tables import Row, fitted_table
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import columns, printable, wrapped
from blotbook.notation.records import Player
from blotbook.notation.wording import counted, listed

COLOURS = {"??": "red", "?": "yellow"}
_PARTS = {
    "pair": "the choice of pair",
    "play": "the play",
    "cube": "the cube",
    "charge": "charges",
    "transfer": "transfers",
    "move": "moves",
}
_KEY = (
    "The rating is 500 times the average loss of a decision, so lower is better. Losses are in "
    "points a game: 0.02 is an error (?) and 0.08 a blunder (??), and a loss that the engine is "
    "not sure of is doubtful (?!). Luck is what the dice were worth, in the same points."
)


def _losses_text(name: str, tally: Tally, parts: tuple[str, ...]) -> str:
    losses = []
    for part in parts:
        if (loss := tally.losses.get(part, 0)) >= LEAST_LOSS:
            sure = f" ({counted(tally.mistakes[part], 'mistake')})" if tally.mistakes[part] else ""
            losses.append(f"{loss:.3f} by {_PARTS[part]}{sure}")
    return printable(f"{name} lost {listed(losses or ['nothing'])}.")


def players_text(review: MatchReview) -> str:
    headers, rows, _ = players_table(review)
    shown = [n for n, header in enumerate(headers) if header.lower() not in review.parts]
    cells: list[Row] = [[row[n] for n in shown] for row in rows]
    table = fitted_table([headers[n] for n in shown], cells, "l" + "r" * (len(shown) - 1), long=0)
    players = zip(review.replay.names, review.tallies, strict=True)
    losses = (_losses_text(*each, review.parts) for each in players if each[1].decisions)
    return f"{table}\n\n" + wrapped(
        "\n".join([_KEY, *losses, printable(stakes_text(review))]).strip()
    )


def _loss_text(decision: Decision) -> str:
    parts = [(part, loss) for part, loss in decision.parts.items() if loss >= LEAST_LOSS]
    if not parts:
        return "forced" if decision.forced else "best"
    text = f"{decision.mark} loses {decision.loss_text}".strip()
    if len(parts) > 1:
        text += f": {listed(f'{loss:.3f} by {_PARTS[part]}' for part, loss in parts)}"
    elif parts[0][0] not in ("play", "cube", "resignation"):
        text += f" by {_PARTS[parts[0][0]]}"
    return style(text, fg=COLOURS.get(decision.mark))


def _options_text(decision: Decision, names: tuple[str, str]) -> str:
    """The options with their equities, and then the reason."""
    options, lines = decision.listed, []
    room = min(max(len(str(option)) for option in options), columns() - 20)
    for option in options:
        label = "played" if option is decision.played else "best" if option is options[0] else ""
        first, *rest = wrapped(str(option), room).split("\n")
        lines.append(f"    {label:<7}{first:<{room}} {option.equity_text:>7}")
        lines += [f"{'':11}{line}" for line in rest]
    if decision.mark and (why := reason(decision, names)):
        lines.append(wrapped(f"    {printable(why)}"))
    return "\n".join(lines)


def _game_title(number: int, game: GameReplay, names: tuple[str, str]) -> str:
    title = f"Game {number} ({game.score[0]}-{game.score[1]}): {result_text(game, names)}"
    if (line := game.guessed_from) is not None:
        title += f"; {f'from line {line} ' if line else ''}the replay rests on a guess"
    return printable(title)


def _game_by_game(review: MatchReview, shown: list[list[Decision]]) -> Iterator[str]:
    names = review.replay.names
    for number, (game, decisions) in enumerate(zip(review.replay.games, shown, strict=True), 1):
        lines = [style(wrapped(_game_title(number, game, names)), bold=True)]
        for each in decisions:
            who = printable(f"{names[each.player]}{holding_text(each)}")
            where = f"  Turn {each.event.turn} (line {each.line}), {who}: {_loss_text(each)}"
            lines += [wrapped(where), _options_text(each, names)]
        yield "\n".join(lines)


def _with_board(review: MatchReview, number: int, decision: Decision) -> str:
    names, game = review.replay.names, review.replay.games[number - 1]
    where = f"Game {number}, turn {decision.event.turn} (line {decision.line})"
    title = f"{style(printable(f'{where}, {names[decision.player]}:'), bold=True)} "
    lines = [wrapped(title + _loss_text(decision))]
    if game.rests_on_guess(decision.line):
        lines.append("This position rests on a guess at an error in the record.")
    board = draw_board(decision.event.before.seen_by(decision.player), names)
    return "\n".join([*lines, board, _options_text(decision, names)])


def _notes(review: MatchReview, shown: list[Decision]) -> list[str]:
    is_rough = any(option.is_rough for decision in shown for option in decision.listed)
    return [*review_notes(review), ROUGH] if is_rough else review_notes(review)


def full_report(review: MatchReview, min_loss: float | None) -> str:
    """Game by game. With no `min_loss`, every decision is shown."""
    shown = [
        [d for d in game.rows if min_loss is None or d.loss >= max(min_loss, 1e-9)]
        for game in review.games
    ]
    notes = wrapped("\n".join(_notes(review, [each for game in shown for each in game])))
    return "\n\n".join(filter(None, [players_text(review), *_game_by_game(review, shown), notes]))


def short_report(review: MatchReview, count: int) -> str:
    """With only so many of the worst mistakes, each with its board."""
    games = enumerate(review.games, 1)
    marked = [(n, each) for n, game in games for each in game.rows if each.mark]
    worst = sorted(marked, key=lambda each: (not each[1].is_mistake, -each[1].loss))[:count]
    blocks = [players_text(review), *(_with_board(review, *each) for each in worst)]
    notes = _notes(review, [decision for _, decision in worst])
    for number, game in enumerate(review.replay.games, 1):
        if game.guessed_from is not None:
            notes.append(f"{_game_title(number, game, review.replay.names)}.")
    if len(marked) > len(worst):
        notes.append(
            f"The match has {counted(len(marked), 'marked decision')}, "
            "and --every-mistake lists them all."
        )
    elif not marked:
        is_unsure = any(each.is_unsure for game in review.games for each in game.rows)
        notes.append(f"No decision {'clearly ' if is_unsure else ''}loses {ERROR} or more.")
    return "\n\n".join(filter(None, [*blocks, wrapped("\n".join(notes))]))


def report_card(games: list[GameReview], player: Player, names: tuple[str, str]) -> str:
    """One player's rating and three worst mistakes."""
    tally = Tally.of(games, player)
    if tally.rating is None:
        return "You had no decision to grade."
    marks = f"{counted(tally.errors, 'error')} and {counted(tally.blunders, 'blunder')}"
    lines = [
        f"Your rating is {tally.rating:.1f} over {counted(tally.decisions, 'decision')}, "
        f"with {marks}. Lower is better."
    ]
    marked = [(n, d) for n, game in enumerate(games, 1) for d in game.decisions if d.is_mistake]
    worst = sorted(marked, key=lambda each: -each[1].loss)[:3]
    if worst:
        lines.append("Your worst mistakes:" if len(worst) > 1 else "Your worst mistake:")
    for place, (number, decision) in enumerate(worst, 1):
        where = f"Game {number}, turn {decision.event.turn}, {decision.played}"
        lines += [f"{place}. {where} {decision.mark}", f"   {verdict(decision, names)}"]
    return "\n".join(map(printable, lines))
