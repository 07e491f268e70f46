"""`blotbook train`"""

import time
import zipfile
from pathlib import Path
from typing import Any

import click

from blotbook.cli.runtime.files import Failure
from blotbook.cli.runtime.options import COUNT, variant_option
from blotbook.cli.runtime.workers import core_count

_REPORTS = 50


def _layer_sizes(_context: click.Context, _option: click.Parameter, text: str) -> tuple[int, ...]:
    first, *others = (click.IntRange(8, 4096)(size) for size in text.split(","))
    if first < 32 or len(others) not in (0, 2) or any(size > first for size in others):
        raise click.BadParameter("give one size of 32 or more, or three with the largest first")
    return first, *others


@click.command(context_settings={"show_default": True})
@variant_option
@click.option(
    "--out",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the net and its checkpoint.",
)
@click.option("--seed", type=click.IntRange(min=0), default=1)
@click.option("--rounds", type=COUNT, default=2000, help="Rounds of playing and then learning.")
@click.option("--games", type=COUNT, default=256, help="Games in play at once.")
@click.option("--turns", type=click.IntRange(min=2), default=32, help="Turns of each in a round.")
@click.option(
    "--hidden",
    default="256",
    metavar="UNITS",
    callback=_layer_sizes,
    help="The first layer's size, or all three, such as 512,64,32.",
)
@click.option("--batch", type=COUNT, default=1024, help="Positions in a step of learning.")
@click.option("--rate", type=click.FloatRange(0, 1), default=0.002, help="The peak learning rate.")
@click.option(
    "--passes",
    type=click.FloatRange(0, 100, min_open=True),
    default=2.0,
    help="Times a position is learned from.",
)
@click.option("--memory", type=COUNT, default=4, help="Rounds for which a position is kept.")
@click.option(
    "--start",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A net to start from, instead of random weights.",
)
@click.option(
    "--teacher",
    metavar="bgsage|search|FILE",
    help="Learn from bgsage, from the net's own search or from another net.",
)
@click.option("--jobs", "-j", type=COUNT, help="Threads that play.  [default: all cores]")
@click.option(
    "--cube",
    type=COUNT,
    metavar="GAMES",
    help=(
        "Instead of training, derive the cube model of the net in the folder from this many games."
    ),
)
def train(
    folder: Path, start: Path | None, jobs: int | None, cube: int | None, **plan: Any
) -> None:
    """Train a net by self-play. Running the same command again resumes it."""
    from blotbook.analysis.engine.training.plan import Plan
    from blotbook.analysis.engine.training.trainer import Trainer

    threads = jobs or core_count()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if cube:
            from blotbook.analysis.engine.training.cube_fitting import write_cube_model

            click.echo(write_cube_model(plan["variant"], folder, cube, plan["seed"], threads))
            return
        rounds = Trainer(Plan(**plan), folder, threads=threads, start=start).run()
    except (OSError, ValueError, KeyError, zipfile.BadZipFile, EOFError) as error:
        raise Failure(error) from error
    began = time.monotonic()
    for done in rounds:
        if done.round % max(plan["rounds"] // _REPORTS, 1) == 0:
            click.echo(
                f"round {done.round}: {done.games:,} games, {done.turns:,} turns, "
                f"error {done.error:.4f}, {time.monotonic() - began:.0f} s"
            )
