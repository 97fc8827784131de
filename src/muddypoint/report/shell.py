"""Render self-contained pages. A template extends "base.html" for the shell, styles and palette."""

import base64
import hashlib
import re
from datetime import date
from functools import cache

import jinja2
from markupsafe import Markup

from muddypoint.text.counting import counted

COLOURS = 7
_CONTROL_CODES = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render(template: str, package: str = __package__, /, **values: object) -> bytes:
    """Looks in `package`'s templates/ folder, and then in this one's. Every value is escaped."""
    return visible(_environment(package).get_template(template).render(values)).encode()


def visible(text: str) -> str:
    """Replace the characters that would act on a terminal, or on the text around them."""
    return _CONTROL_CODES.sub("\ufffd", text)


def one_line(text: str) -> str:
    return visible(" ".join(text.split()))


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{int(share * 100 + 0.5)}%"


def day(when: date) -> str:
    """Day, month's name and year, which no reader can take in the wrong order."""
    return f"{when.day} {when:%b %Y}"


@cache
def _environment(package: str) -> jinja2.Environment:
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(name) for name in (package, __package__)])
    environment = jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(percent=percent, counted=counted, colour=colour, day=day)
    environment.filters["script_hash"] = _script_hash
    environment.globals["asset"] = cache(lambda name: Markup(loader.get_source(environment, name)[0]))
    return environment


def colour(rank: int) -> str:
    return f"c{(rank - 1) % COLOURS + 1}"


def _script_hash(script: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
