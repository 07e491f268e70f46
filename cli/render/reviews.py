"""What every report says of a review: the players' table, and notes on its figures."""

from blotbook.analysis.annotating import jacoby_notes
from blotbook.analysis.decisions import Decision, MatchReview, equity_text
from blotbook.cli.render.figures import caveats
from blotbook.cli.render.tables import Row
from blotbook.notation.actions import pair_name
from blotbook.notation.wording import counted


def played_equity_text(decision: Decision) -> str:
    return equity_text(decision.played.equity, rough=decision.averaged)


def holding_text(decision: Decision) -> str:
    hands = decision.event.before.holdings.hands
    ours, theirs = (
        " ".join(map(pair_name, hands[p])) for p in (decision.player, decision.player.opponent)
    )
    return f", holding {ours} against {theirs}" if ours else ""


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


def stakes_text(review: MatchReview) -> str:
    """What the mistakes cost in all, and the result with the luck taken out."""
    (white, black), names, adjusted = review.tallies, review.replay.names, review.luck_adjusted
    if not (white.decisions or black.decisions):
        return ""
    if review.replay.rules.length:
        text = (
            f"In match-winning chances, {names[0]} lost {white.staked_loss:.1%} and {names[1]} "
            f"{black.staked_loss:.1%}."
        )
        result = (
            adjusted and f"{adjusted[0]:.1%} for {names[0]} and {adjusted[1]:.1%} for {names[1]}"
        )
    else:
        text = (
            f"At the stakes of the cube, {names[0]} lost {white.staked_loss:.2f} points and "
            f"{names[1]} {black.staked_loss:.2f}."
        )
        result = adjusted and f"{adjusted[0]:+.2f} points for {names[0]}"
    return f"{text} With the luck taken out, the result is {result}." if result else text


def review_notes(review: MatchReview) -> list[str]:
    if not review.level:
        return []
    plays = [d for game in review.games for d in game.decisions if d.kind == "play"]
    notes = caveats(review.replay.rules, review.level, exhaustive=True)
    notes += jacoby_notes(review.replay)
    if partial := sum(not decision.exhaustive for decision in plays):
        notes.append(
            f"The search was not exhaustive in {partial} of {counted(len(plays), 'turn')}."
        )
    if aided := len({d.line for game in review.games for d in game.decisions if d.aid}):
        notes.append(f"{counted(aided, 'turn')} not rated: played after a hint or an undo.")
    if any(game.resignation and game.resignation.mark for game in review.games):
        notes.append("A resignation is graded, but counts in no rating or total.")
    if ungraded := sum(game.ungraded for game in review.games):
        notes.append(
            f"{counted(ungraded, 'turn')} not graded: illegal, "
            "unchecked, or with a held pair unknown."
        )
    return notes
