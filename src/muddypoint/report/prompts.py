"""Tell from its wording whether a prompt asks what went wrong, for summaries that have no stances."""

import re

_TROUBLE = re.compile(
    r"confus|mudd|unclear|unsure|uncertain|diff?[ií]c[iu]l|struggl|hard(?:er|est)?\b|stuck|trouble|challeng|"
    r"puzzl|\blost\b|fuzzy|clarif|unanswered|(?:least|not|n['’]t) (?:\w+ ){0,2}(?:clear|underst|sense|sure)|"
    r"more (?:detail|help|explanation|practice)|go over|revisit|\breview(?:ed)?\W*$|"
    r"questions? (?:\w+ ){0,3}(?:have|remain)|(?:remaining|lingering|any) questions?|"
    # Spanish, Portuguese, French and German.
    r"\bd[uú](?:vi)?das?\b|\b(?:no|não|menos|pas|moins|nicht) (?:\w+ ){0,2}(?:clar|clair|entend|compr|verst)|"
    r"unklar|schwierig",
    re.IGNORECASE,
)


def asks_for_trouble(prompt: str) -> bool:
    return bool(_TROUBLE.search(prompt))
