"""Know a platform's export by its header. data/platforms.toml lists what is particular to each."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from muddypoint.reading.vocabulary import load, plain


@dataclass(frozen=True, slots=True)
class Platform:
    name: str = ""
    # The platform is known by a header that has all the names of any one of these.
    signatures: Sequence[str] = ()
    # Roles that differ from what the names usually mean.
    roles: Mapping[str, str] = field(default_factory=dict)
    # A pattern for what the platform adds to a question's text.
    prompt_affix: str = ""
    # Every answer and question is HTML.
    is_html: bool = False
    # One question fills several columns.
    repeats_questions: bool = False
    date_order: Literal["dmy", "mdy"] | None = None
    # Pattern for the column -> pattern for the cell -> why the row is no student's.
    excluded: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The other sheets of its workbook repeat this one. The highest wins.
    sheet_priority: int = 0
    # A form is one assignment, so answers days apart are one lecture unless students answer again.
    is_assignment: bool = False
    default_prompt: str = "Responses"

    def exclusions(self, header: str) -> Mapping[str, str]:
        return next((cells for name, cells in self.excluded.items() if re.fullmatch(name, plain(header))), {})


GENERAL = Platform()
GOOGLE_FORMS = Platform("Google Forms")
PLATFORMS = [Platform(**keys) for keys in load("platforms")["platform"]]


def find_platform(header: Iterable[str]) -> Platform:
    names = [plain(name) for name in header]
    present = set(names)
    for platform in PLATFORMS:
        if any(present.issuperset(signature.split()) for signature in platform.signatures):
            return platform
    is_form = next(filter(None, names), "") == "timestamp" and present.isdisjoint(
        ("response", "text", "answer")
    )
    return GOOGLE_FORMS if is_form else GENERAL
