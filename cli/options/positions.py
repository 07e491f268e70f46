"""The options of `show`, `moves` and `hint`, which pick a position or change it."""

import click

from blotbook.analysis.studies.filters import OWNERS
from blotbook.cli.options.common import COUNT, Command
from blotbook.cli.options.filters import Words
from blotbook.notation.actions import Roll
from blotbook.notation.blot.lines import parse_roll
from blotbook.notation.diagnostics import NotationError

holds_option = click.option(
    "--holds",
    nargs=2,
    metavar="OURS THEIRS",
    help='The pairs of the player on turn and of the other, as "65 41" "33 21".',
)


def moment_options(command: Command) -> Command:
    for name, meaning in (
        ("--line", "Take the position just before this line."),
        ("--turn", "Take the position just before this turn. Both players' turns count, from 1."),
        ("--game", "Which game of the match."),
        ("--match", "Which match of the file."),
    ):
        command = click.option(name, type=COUNT, help=meaning)(command)
    return command


def _as_roll(ctx: click.Context, param: click.Parameter, text: str | None) -> Roll | None:
    try:
        return None if text is None else parse_roll(text)
    except NotationError:
        raise click.BadParameter(f"{text!r} is not a roll such as 61") from None


roll_option = click.option(
    "--roll", metavar="ROLL", callback=_as_roll, help="Use this roll or held pair alone."
)


def what_if_options(command: Command) -> Command:
    options = (
        click.option(
            "--away",
            metavar="N-M",
            help="Change the score to what the player and the opponent need, or to money.",
        ),
        click.option("--crawford", is_flag=True, help="With --away, make it the Crawford game."),
        click.option("--cube", type=COUNT, help="Change the cube's value."),
        click.option("--cube-owner", type=Words(OWNERS), help="Change who has the cube."),
    )
    for option in reversed(options):
        command = option(command)
    return command
