"""`blotbook sheet`"""

from typing import Any

import click

from blotbook.analysis.rules.tags import TagReader
from blotbook.cli.options.common import force_option
from blotbook.cli.options.tags import new_match, rule_options
from blotbook.cli.output.outputs import Output
from blotbook.cli.render.pages.blank_sheet import render_blank_sheet


@click.command()
@rule_options
@click.option("--output", "-o", metavar="OUT", help="Write here instead of to standard output.")
@force_option
def sheet(output: str | None, force: bool, **options: Any) -> None:
    """Make a blank score sheet for the table, as a web page to print.

    Whatever the options give is filled in, such as the players, the round and any other tag.
    """
    match = new_match(options)
    target = Output(output, force, "sheet")
    target.write(render_blank_sheet(match, TagReader(match).rules()))
