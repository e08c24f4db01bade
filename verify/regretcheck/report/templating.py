"""The Jinja environment of every page. Whatever a template prints is escaped."""

import base64
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from regretcheck.engine import Plot
from regretcheck.report.drawing import number_text, render


@cache
def templates(package: str = "regretcheck.report") -> Environment:
    """The templates in the package's `templates` folder, which may extend base.html."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("regretcheck.report")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number_text, "commas": "{:,}".format}
    environment.globals |= {"version": version("regretcheck"), "embedded": _embedded}
    return environment


def _embedded(plots: Sequence[Plot]) -> str:
    """An image address that holds the figure itself, for a page that is a single file."""
    return "data:image/svg+xml;base64," + base64.b64encode(render(plots, "svg")).decode()
