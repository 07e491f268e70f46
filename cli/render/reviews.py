"""Shows graded decisions and the players' table, as text or JSON."""

from click import style

from blotbook.analysis.review.annotating import jacoby_notes
from blotbook.analysis.review.decisions import Decision, GameReview, MatchReview, Tally, equity_text
from blotbook.analysis.review.reasons import named_losses, reason, verdict
from blotbook.cli.render.figures import ROUGH, caveats
from blotbook.cli.render.summaries import result_text
from blotbook.cli.render.tables import Row, table
from blotbook.cli.render.text import printable
from blotbook.notation.actions import pair_name
from blotbook.notation.records import Player
from blotbook.notation.wording import counted

COLOURS = {"??": "red", "?": "yellow"}


def loss_text(decision: Decision) -> str:
    parts = named_losses(decision.parts)
    return (
        f"loses {decision.loss:.3f} ({', '.join(parts)})"
        if parts
        else "forced"
        if decision.forced
        else "best"
    )


def played_equity_text(decision: Decision) -> str:
    return equity_text(decision.played.equity, rough=decision.averaged)


def holding_text(decision: Decision) -> str:
    hands = decision.event.before.holdings.hands
    ours, theirs = (
        " ".join(map(pair_name, hands[p])) for p in (decision.player, decision.player.opponent)
    )
    return f", holding {ours} against {theirs}" if ours else ""


def _decision_text(decision: Decision, names: tuple[str, str]) -> str:
    holding = holding_text(decision)
    where = (
        f"Turn {decision.event.turn} (line {decision.line}), {names[decision.player]}{holding}: "
    )
    verdict = style(f"{decision.mark} {loss_text(decision)}".strip(), fg=COLOURS.get(decision.mark))
    options = decision.listed
    width = max(len(str(option)) for option in options)
    lines = [f"  {printable(where)}{verdict}"]
    for option in options:
        label = "played" if option is decision.played else "best" if option is options[0] else ""
        lines.append(f"    {label:<7}{option!s:<{width}}  {option.equity_text}")
    if decision.mark and (why := reason(decision, names)):
        lines.append(f"    {printable(why)}")
    return "\n".join(lines)


def players_table(review: MatchReview) -> tuple[list[str], list[Row], str]:
    """The headers, rows and alignment. Each part shows its mistakes, then all that it lost."""
    headers = [
        "Player",
        "Rating",
        "Decisions",
        "Doubtful",
        "Errors",
        "Blunders",
        *map(str.title, review.parts),
        "Luck",
    ]
    rows: list[Row] = [
        [
            name,
            "-" if tally.rating is None else f"{tally.rating:.1f}",
            *(tally.decisions, tally.doubtful, tally.errors, tally.blunders),
            *(
                f"{tally.mistakes.get(part, 0)} ({tally.losses.get(part, 0):.3f})"
                for part in review.parts
            ),
            f"{tally.luck:+.2f}",
        ]
        for name, tally in zip(review.replay.names, review.tallies, strict=True)
    ]
    return headers, rows, "l" + "r" * (len(headers) - 1)


def review_notes(review: MatchReview) -> list[str]:
    if not review.level:
        return []
    plays = [d for game in review.games for d in game.decisions if d.kind == "play"]
    notes = caveats(review.replay.rules, exhaustive=True) + jacoby_notes(review.replay)
    if any(option.is_rough for decision in plays for option in decision.options):
        notes.append(ROUGH)
    if partial := sum(not decision.exhaustive for decision in plays):
        notes.append(
            f"The search was not exhaustive in {partial} of {counted(len(plays), 'turn')}."
        )
    if ungraded := sum(game.ungraded for game in review.games):
        notes.append(
            f"{counted(ungraded, 'turn')} not graded: illegal, "
            "unchecked, or with a held pair unknown."
        )
    return notes


def review_text(review: MatchReview, min_loss: float | None) -> str:
    """With no `min_loss`, every decision is shown."""
    names, blocks = review.replay.names, []
    for number, (game, reviewed) in enumerate(
        zip(review.replay.games, review.games, strict=True), 1
    ):
        title = f"Game {number} ({game.score[0]}-{game.score[1]}): {result_text(game, names)}"
        if (line := game.guessed_from) is not None:
            title += f"; {f'from line {line} ' * bool(line)}the replay rests on a guess"
        shown = [d for d in reviewed.decisions if min_loss is None or d.loss >= max(min_loss, 1e-9)]
        blocks.append(
            "\n".join(
                [style(printable(title), bold=True), *(_decision_text(d, names) for d in shown)]
            )
        )
    if review.games:
        blocks.append("\n".join([table(*players_table(review)), *review_notes(review)]))
    return "\n\n".join(blocks)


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
    lines += [f"Your worst mistake{'s' * (len(worst) > 1)}:"] * bool(worst)
    for place, (number, decision) in enumerate(worst, 1):
        where = f"Game {number}, turn {decision.event.turn}, {decision.played}"
        lines += [f"{place}. {where} {decision.mark}", f"   {verdict(decision, names)}"]
    return "\n".join(map(printable, lines))
