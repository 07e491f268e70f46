"""`blotbook cache`"""

import json

import click

from blotbook.analysis.running.failures import Failure
from blotbook.analysis.store.database import MOST_BYTES, Store, store_path
from blotbook.cli.options.common import format_option
from blotbook.cli.render.text import printable


@click.command()
@click.option("--clear", is_flag=True, help="Delete all saved analysis.")
@format_option("text", "jsonl")
def cache(clear: bool, form: str) -> None:
    """Show where analysis is saved, and how much of it there is.

    It holds no names and none of your records, so it can always be cleared.
    """
    if not (path := store_path()):
        raise Failure("there is no home folder to save analysis in: set BLOTBOOK_STORE to a path")
    store = Store(path)
    if store.is_foreign:
        raise Failure(f"{store.path} is not blotbook's store: set BLOTBOOK_STORE to another path")
    if clear:
        store.clear()
    answers = store.count() if store.files() else 0
    store.close()
    size, problem = sum(path.stat().st_size for path in store.files()), store.problems.get("read")
    if form == "jsonl":
        facts = {"path": str(store.path), "answers": answers, "bytes": size, "limit": MOST_BYTES}
        click.echo(json.dumps(facts | {"problem": problem}))
    elif problem:
        click.echo(printable(f"{store.path} could not be read: {problem}"))
    else:
        sizes = f"{size / 1e6:.1f} MB of at most {MOST_BYTES / 1e6:.0f} MB"
        click.echo(printable(f"{store.path}: {answers:,} saved answers, in {sizes}"))
