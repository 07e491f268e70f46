"""`blotbook selfplay`"""

from typing import Any

import click

from blotbook.analysis.referee import replay
from blotbook.analysis.rules.tags import TagReader
from blotbook.analysis.running.host import host
from blotbook.cli.options.common import COUNT, force_option, level_option
from blotbook.cli.options.tags import new_match, rule_options
from blotbook.cli.output.console import clear_bar, emit
from blotbook.cli.output.outputs import Output
from blotbook.notation import limits, parse
from blotbook.notation.blot.writer import write_blot
from blotbook.notation.records import Match

_LONGEST_MATCH = 10_000


@click.command()
@rule_options
@click.option("--games", type=COUNT, help="How many games.  [default: 1, or a whole match]")
@click.option(
    "--seed", type=int, default=0, show_default=True, help="The same seed gives the same dice."
)
@level_option
@click.option(
    "--max-turns",
    type=COUNT,
    default=2000,
    show_default=True,
    help="Leave a game unfinished after this many turns.",
)
@click.option("--output", "-o", metavar="OUT", help="Write here instead of to standard output.")
@force_option
def selfplay(
    games: int | None,
    seed: int,
    level: str,
    max_turns: int,
    output: str | None,
    force: bool,
    **options: Any,
) -> None:
    """Let the engine play itself.

    It prints a .blot money session or, with --length, a match.
    """
    from blotbook.analysis.play.selfplay import play_match
    from blotbook.analysis.review.grading import start_engine

    options["white"] = options["white"] or "Engine W"
    options["black"] = options["black"] or "Engine B"
    match = new_match(options, Source=f"blotbook selfplay, level {level}, seed {seed}")
    rules = TagReader(match).rules()
    tags = write_blot([match])
    target = Output(output, force, "selfplay")
    engine = start_engine(rules.variant, level)
    pieces, lines = [tags], len(match.header)
    with host().progress("Playing", games or 0) as advance:
        for game in play_match(
            engine, match, games or (_LONGEST_MATCH if rules.length else 1), seed, max_turns
        ):
            lines += len(game.statements) + 1
            if lines > limits.MATCH_LINES // 2:
                # The tags start another match, with room left for annotations.
                pieces.append("\n" + tags)
                lines = len(match.header) + len(game.statements) + 1
            pieces.append("\n" + write_blot([Match(games=[game])]))
            if not target.path:
                clear_bar()
                emit(pieces)
                pieces.clear()
            advance(1)
    if target.path:
        # The first game is enough to know the match by.
        target.made_from(replay(next(parse("".join(pieces[:2]))), repair=False))
    target.write(pieces)
