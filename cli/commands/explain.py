"""`blotbook explain`"""

from difflib import get_close_matches
from textwrap import fill, indent

import click

from blotbook.cli.runtime.files import Failure
from blotbook.notation.diagnostics import Code
from blotbook.notation.explanations import explanations, reference_page


@click.command()
@click.argument("code", required=False)
@click.option("--markdown", is_flag=True, help="Print every explanation as a reference page.")
def explain(code: str | None, markdown: bool) -> None:
    """The rule behind a diagnostic, with a wrong and a right example.

    Without a CODE, list them all.
    """
    if markdown:
        click.echo(reference_page(), nl=False)
        return
    if code is None:
        for listed, entry in explanations().items():
            click.echo(f"{listed:<20}{listed.severity:<9}{entry.title}")
        return
    name = code.lower().replace("_", "-")
    if name not in set(Code):
        close = get_close_matches(name, list(Code), 1)
        advice = f"was {close[0]} meant?" if close else "`blotbook explain` lists them"
        raise Failure(f"there is no code {code}: {advice}")
    entry = explanations()[Code(name)]
    click.secho(f"{name} ({Code(name).severity}): {entry.title}", bold=True)
    click.echo(f"\n{fill(entry.rule, 80)}")
    for label, colour, example in (("Wrong", "red", entry.wrong), ("Right", "green", entry.right)):
        click.echo(f"\n{click.style(label, fg=colour, bold=True)}:\n{indent(example, '    ')}")
