"""Fills in the templates of the web pages."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from blotbook.cli.render.text import printable


def _plain(value: object) -> object:
    """Users' text keeps its line breaks, and loses any other control character."""
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return "\n".join(map(printable, value.split("\n")))


@cache
def environment(*folders: Path) -> Environment:
    """Templates in these folders may use the pages' own."""
    return Environment(
        loader=FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_plain,
        trim_blocks=True,
        keep_trailing_newline=True,
    )


def render(template: str, **values: object) -> Iterator[str]:
    """In pieces, since a long session's page has a hundred megabytes."""
    return environment().get_template(template).generate(values)
