"""How a class is cut into requests, and about how many tokens those take."""

from typing import NamedTuple

from muddypoint.records import Group, Usage
from muddypoint.settings import Settings
from muddypoint.summarizer.llm import prompts
from muddypoint.summarizer.llm.passages import MaskedGroup, Passage, in_parts, tokens_in

# How many parts are asked for their issues. The rest are only assigned.
NAMING_PARTS = 6
# Asked for fewer, a model lumps issues together.
_LEAST_ISSUES = 5
_INSTRUCTION_TOKENS, _TOKENS_AN_ISSUE, _TOKENS_A_NUMBER = 500, 40, 4


class Plan(NamedTuple):
    """`room` is the tokens for a request's answers: half of the free context, as the reply needs some too."""

    issues: int
    room: int
    parts: list[list[Passage]]

    @classmethod
    def of(cls, masked: MaskedGroup, settings: Settings) -> "Plan":
        issues = max(settings.bullets, _LEAST_ISSUES)
        room = (settings.llm_context - _INSTRUCTION_TOKENS - tokens_in(masked.prompt)) // 2
        return cls(
            issues, room, in_parts(masked.passages, min(settings.llm_batch, prompts.MOST_NUMBERED), room)
        )


def estimate(group: Group, settings: Settings) -> Usage:
    """If every reply is good, and the model does not think aloud. Sends nothing."""
    masked = MaskedGroup.of(group, frozenset(), frozenset())
    plan, usages = Plan.of(masked, settings), []
    listed = plan.issues * _TOKENS_AN_ISSUE
    for part in plan.parts:
        request = prompts.find(masked.prompt, part, plan.issues)
        sent = tokens_in(request.instructions + request.message)
        usages.append(Usage(1, sent, listed + len(part) * _TOKENS_A_NUMBER))
    if len(usages) > 1:
        naming = usages[:NAMING_PARTS]
        usages += [*naming, Usage(1, _INSTRUCTION_TOKENS + len(naming) * listed, 2 * listed)]
    return Usage.total(usages)
