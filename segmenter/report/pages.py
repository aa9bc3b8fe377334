"""Filling the HTML templates. Everything that goes in is escaped."""

from functools import cache
from typing import Any

from segmenter.report.labels import label, shown


@cache
def _templates() -> Any:
    """A Jinja environment, which keeps the templates that it has compiled."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("segmenter.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(label=label, shown=shown)
    return environment


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)
