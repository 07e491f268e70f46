"""`blotbook train`"""

import time
import zipfile
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from blotbook.analysis.engine.nets.layout import MOST_LAYERS, MOST_UNITS
from blotbook.analysis.engine.training.plan import Plan
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.analysis.running.failures import Failure
from blotbook.analysis.running.workers import core_count
from blotbook.cli.options.common import COUNT, Number, force_option, variant_option
from blotbook.cli.output.outputs import Output

if TYPE_CHECKING:
    from blotbook.analysis.engine.training.trainer import Trainer
    from blotbook.analysis.engine.training.whole_games import Margin

_REPORTS = 50
# At the higher rate, a trained net would lose more to noise than it learns.
_RATE, _REFINING_RATE = 0.002, 0.0002


def _layer_sizes(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> tuple[int, ...]:
    if text is None:
        return ()
    sizes = tuple(click.IntRange(8, MOST_UNITS)(size) for size in text.split(","))
    if sizes[0] < 32 or len(sizes) >= MOST_LAYERS:
        raise click.BadParameter(f"give up to {MOST_LAYERS - 1} sizes, the first of 32 or more")
    return sizes


def _derive_cube_model(folder: Path, force: bool, games: int, plan: Plan, threads: int) -> None:
    from blotbook.analysis.engine.training.cube_fitting import derive_cube_model

    net = folder / f"{plan.variant}.npz"
    target = Output(str(net.with_suffix(".json")), force, "train")
    text, summary = derive_cube_model(plan.variant, net, games, plan.seed, threads)
    target.write(text)
    click.echo(summary)


def _trainer(folder: Path, force: bool, start: Path | None, plan: Plan, threads: int) -> "Trainer":
    if not find_spec("torch"):
        raise Failure('training needs PyTorch: in a clone of blotbook, run pip install ".[train]"')
    from blotbook.analysis.engine.training.trainer import Trainer

    if plan.helper == "luck" and not VARIANTS[plan.variant].pairs:
        raise Failure("only the choice variants have a luck head")
    if plan.helper and not plan.teacher:
        plan = plan._replace(teacher=str(folder / f"{plan.variant}.npz"))
    trainer, net = Trainer(plan, folder, threads=threads, start=start), folder / f"{plan.name}.npz"
    if net.exists() and not (force or trainer.checkpoint.exists()):
        raise Failure(f"{net} exists already: name another folder, or replace it with --force")
    return trainer


def _verdict(margin: "Margin") -> str:
    verdict = "which is too close to say that either is stronger"
    if margin.is_clear:
        verdict = f"so {'the new net' if margin.points > 0 else 'the start'} is stronger"
    return (
        f"Against its start, the new net scores {margin.points:+.3f} ± {margin.error:.3f} points "
        f"a game in {margin.games:,} games, {verdict}."
    )


@click.command(context_settings={"show_default": True})
@variant_option
@click.option(
    "--out",
    "folder",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the net and its checkpoint.",
)
@click.option("--seed", type=Number(0), default=1, help="The same seed gives the same net.")
@click.option("--rounds", type=COUNT, default=2000, help="Rounds of playing and then learning.")
@click.option("--games", type=COUNT, default=256, help="Games in play at once.")
@click.option("--turns", type=Number(2), default=32, help="Turns of each in a round.")
@click.option(
    "--hidden",
    show_default="those of --start, or 256",
    metavar="UNITS",
    callback=_layer_sizes,
    help="The first layer's size, or every layer's, such as 512,64,32.",
)
@click.option("--batch", type=COUNT, default=2048, help="Positions in a step of learning.")
@click.option(
    "--rate",
    type=Number(0, 1, whole=False),
    show_default=f"{_RATE}, or {_REFINING_RATE} to improve --start by self-play",
    help="The peak learning rate.",
)
@click.option(
    "--passes",
    type=click.FloatRange(0, 100, min_open=True),
    default=2.0,
    help="Times a position is learned from.",
)
@click.option("--memory", type=COUNT, default=100, help="Rounds for which a position is kept.")
@click.option(
    "--average",
    type=COUNT,
    default=Plan._field_defaults["average"],
    metavar="ROUNDS",
    help="Play with, and write, a running average of the weights over this many rounds.",
)
@click.option(
    "--start",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A net to start from, instead of random weights.",
)
@click.option(
    "--teacher",
    metavar="bgsage|search|FILE",
    help="Learn from bgsage, from the net's own search, from another net or from PureTD's .pt.",
)
@click.option(
    "--sparsity",
    type=Number(0, 1, whole=False),
    default=0.0,
    help="The penalty on active units, which slow the search.",
)
@click.option(
    "--pruning", "helper", flag_value="pruning", help="Train the pruning net of the folder's net."
)
@click.option(
    "--luck", "helper", flag_value="luck", help="Train the luck head of the folder's net."
)
@click.option(
    "--duel",
    type=Number(0),
    default=1000,
    metavar="GAMES",
    help="Games to play against --start at the end, or 0 for none.",
)
@force_option
@click.option("--jobs", "-j", type=COUNT, help="Threads.  [default: all cores]")
@click.option(
    "--cube",
    type=COUNT,
    metavar="GAMES",
    help=(
        "Instead of training, derive the cube model of the net in the folder from this many games."
    ),
)
def train(
    folder: Path,
    start: Path | None,
    jobs: int | None,
    cube: int | None,
    rate: float | None,
    duel: int,
    force: bool,
    **options: Any,
) -> None:
    """Train a net by self-play. Running the same command again resumes it."""
    plan, threads = Plan(rate=_RATE if rate is None else rate, **options), jobs or core_count()
    if rate is None and plan.refines(start):
        plan = plan._replace(rate=_REFINING_RATE)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if cube:
            _derive_cube_model(folder, force, cube, plan, threads)
            return
        trainer = _trainer(folder, force, start, plan, threads)
    except (OSError, ValueError, KeyError, zipfile.BadZipFile, EOFError) as error:
        raise Failure(error) from error
    began = time.monotonic()
    for done in trainer.run():
        if done.round % max(plan.rounds // _REPORTS, 1) == 0:
            click.echo(
                f"round {done.round}: {done.games:,} games, {done.turns:,} turns, "
                f"error {done.error:.4f}, {time.monotonic() - began:.0f} s"
            )
    if start and duel and not plan.helper:
        click.echo(_verdict(trainer.against_start(duel)))
