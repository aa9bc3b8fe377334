"""Filling the HTML templates. Everything that goes in is escaped."""

from typing import Any

from segmenter.report.labels import label, shown


def render(template: str, **values: Any) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("segmenter.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(label=label, shown=shown)
    return environment.get_template(template).render(values)
