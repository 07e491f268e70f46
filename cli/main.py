"""The `blotbook` command. A command's module is imported only when it runs, to start quickly."""

import io
import os
import sys
from importlib import import_module

import click

COMMANDS = (
    *("check", "explain", "show", "moves", "hint", "analyze", "annotate"),
    *("convert", "fmt", "standings", "record", "selfplay", "train"),
)
INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"blotbook.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="blotbook")
@click.pass_context
def main(ctx: click.Context) -> None:
    """A referee and analyst for backgammon records.

    Exit status: 0 no errors, 1 errors in the records, 2 the run failed.
    """
    if os.environ.get("NO_COLOR"):
        ctx.color = False
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
