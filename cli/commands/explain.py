"""`blotbook explain`"""

import click

from blotbook.analysis.running.failures import as_failure
from blotbook.cli.render.terminal.explaining import explanation_text
from blotbook.notation.explanations import explanations, reference_page


@click.command()
@click.argument("code", required=False)
@click.option("--markdown", is_flag=True, help="Print every explanation as a reference page.")
def explain(code: str | None, markdown: bool) -> None:
    """Give the rule behind an error, with examples.

    CODE may also be the number of a variant's rule, such as P14. Without a CODE, list the codes.
    """
    if markdown:
        click.echo(reference_page(), nl=False)
        return
    if code is None:
        for listed, entry in explanations().items():
            click.echo(f"{listed:<20}{listed.severity:<9}{entry.title}")
        return
    with as_failure():
        click.echo(explanation_text(code))
