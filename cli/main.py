"""The `blotbook` command. A command's module is imported only when it runs, to start quickly."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import click

from blotbook.analysis.running.failures import FAILED, Failure, OptionError
from blotbook.analysis.running.host import hosted_by
from blotbook.analysis.running.windows import enable_colours, is_windows
from blotbook.cli.output.console import Console, tell
from blotbook.cli.render.text import printable

COMMANDS = (
    *("check", "explain", "show", "moves", "hint", "analyze", "annotate", "study", "find"),
    "drill",
    *("convert", "fmt", "sheet", "standings", "play", "record", "lsp", "selfplay", "train"),
    "cache",
)
INTERRUPTED = 130


def _fail(error: Exception) -> NoReturn:
    """One line and status 2, since 1 would blame the records."""
    if os.environ.get("BLOTBOOK_TRACEBACK"):
        raise error
    if isinstance(error, OSError):
        reason = ": ".join(map(str, filter(None, (error.filename, error.strerror or error))))
    elif isinstance(error, MemoryError):
        reason = "there is not enough memory"
    else:
        reason = f"a fault in blotbook itself ({error!r}); BLOTBOOK_TRACEBACK=1 shows where"
    with suppress(OSError, ValueError):
        # A reader that has had enough, such as `head`, needs no message.
        if not isinstance(error, BrokenPipeError):
            click.echo(f"Error: the run failed: {printable(reason)}", err=True)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Or Python would try again as it exits, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(FAILED)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"blotbook.cli.commands.{cmd_name}"), cmd_name
        )
        return command

    def main(self, *args: Any, **settings: Any) -> Any:
        # Records make many small objects and no cycles, so frequent collections only cost time.
        # So does the last one, at exit.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        # A stream that the shell has closed reads as empty, and takes anything.
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:
                setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
        # click would also expand brackets, and options' values. `paths_argument` does it.
        settings["windows_expand_args"] = False
        try:
            return super().main(*args, **settings)
        except click.ClickException:
            raise
        except Exception as error:
            _fail(error)

    def invoke(self, ctx: click.Context) -> object:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except OptionError as error:
            name = ctx.invoked_subcommand or ""
            own = click.Context(self.get_command(ctx, name) or self, ctx, name)
            if error.option:
                raise click.BadParameter(str(error), own, param_hint=f"--{error.option}") from error
            raise click.UsageError(printable(error), own) from error
        except Failure as error:
            tell(error, "Error")
            ctx.exit(FAILED)
        except BrokenPipeError as error:
            _fail(error)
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
    ctx.with_resource(hosted_by(Console()))
    if os.environ.get("NO_COLOR") or (is_windows() and not enable_colours()):
        ctx.color = False
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
