"""Counterbalancing: two groups of readers, two halves of the items, and the systems swapped between them."""

import hashlib
import random
from collections.abc import Iterator, Sequence

from muddypoint.errors import MuddypointError
from muddypoint.research.study.items import Block, Item
from muddypoint.research.study.key import FORMAT, Key, Trial

# No digits, which a spreadsheet may read as a number, and no vowels, which may spell a word.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_CODE_LENGTH = 8


def design(
    blocks: Sequence[Block], systems: tuple[str, str], readers: int, scale: int, seed: int
) -> tuple[Key, list[Item]]:
    """Every reader sees every item once, and both systems. Each item is seen as often from each system."""
    if len(blocks) < 2:
        raise MuddypointError(f"a study needs at least two queries, one for each half, and has {len(blocks)}")
    rng = random.Random(seed)
    items = [item for block in blocks for item in block]
    numbers = iter(range(len(items)))
    shuffled = rng.sample([[next(numbers) for _ in block] for block in blocks], len(blocks))
    halves = shuffled[::2], shuffled[1::2]
    # Codes depend on the content, so another study's workbooks are never scored with this key.
    content = [(item.question, item.name, item.summaries) for item in items]
    study = hashlib.sha256(ascii((content, systems, readers, scale, seed)).encode()).hexdigest()
    codes = _codes(random.Random(study))
    trials = [
        Trial(
            code=next(codes),
            reader=f"reader-{reader:0{max(len(str(readers)), 2)}}",
            group="AB"[group],
            half=half + 1,
            system=systems[(group + half) % 2],
            item=number,
            question=items[number].question,
            document=items[number].name,
        )
        for reader, group in enumerate(_groups(readers, rng), 1)
        for half in (0, 1)
        for block in rng.sample(halves[half], len(halves[half]))
        for number in rng.sample(block, len(block))
    ]
    return Key(format=FORMAT, systems=systems, scale=scale, seed=seed, trials=tuple(trials)), items


def _groups(readers: int, rng: random.Random) -> list[int]:
    """Drawn in pairs, so that the study stays balanced if the last workbooks are not handed out."""
    return [group for _ in range(0, readers, 2) for group in rng.sample((0, 1), 2)][:readers]


def _codes(rng: random.Random) -> Iterator[str]:
    used = set()
    while True:
        if (code := "".join(rng.choices(_LETTERS, k=_CODE_LENGTH))) not in used:
            used.add(code)
            yield code
