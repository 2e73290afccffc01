"""The HTML templates. Jinja escapes everything that goes into them, and words it for the coach.

What a person typed goes through the filter `e`, which leaves it as it was typed.
"""

import base64
from typing import Any

import jinja2

from fairshot.presentation.audience import for_coach

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("fairshot.presentation.reports"),
    autoescape=True,
    finalize=lambda value: for_coach(value) if type(value) is str else value,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)


def message(title: str, text: str) -> str:
    return render("message", title=title, text=text)


def embedded(image: bytes) -> str:
    """A PNG or an SVG as an address that needs no request."""
    kind = "png" if image.startswith(b"\x89PNG") else "svg+xml"
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
