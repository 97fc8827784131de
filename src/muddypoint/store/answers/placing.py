"""Once a block's repeats are known, decide which lecture its answers are of."""

from muddypoint.store.answers.blocks import Answer, Block
from muddypoint.store.answers.pairing import Pairing
from muddypoint.store.answers.relations import is_better_evidence, is_next_lecture, is_one_lecture
from muddypoint.store.history import FROM_FILE_NAME, STATED
from muddypoint.store.likeness import is_renaming

_PRUNE_HINT = "If it is a correction, --prune takes the earlier answers out"


def place(new: Block, known: dict[int, Answer], links: list[Pairing], own: list[Block]) -> tuple[str, str]:
    """The lecture of the block's new answers, and what that assumes. The `known` ones may be moved.

    `links` pair it with the blocks that it copies or corrects, and `own` are its file's earlier blocks.
    """
    if not links:
        return _place_unrelated(new, [old for old in own if old.lecture == new.lecture])
    if new.export.lectures_from == FROM_FILE_NAME:
        return _place_by_name(new, known, max(links, key=lambda pairing: len(pairing.pairs))), ""
    moved = [answer for answer in known.values() if is_better_evidence(new, answer.placed_by)]
    _move(moved, new)
    return new.lecture if moved or new.export.lectures_from == STATED else links[0].old.home, ""


def _place_unrelated(new: Block, earlier: list[Block]) -> tuple[str, str]:
    """`earlier` are the blocks that this one was saved over."""
    if not earlier:
        return new.lecture, ""
    last = earlier[-1]
    if new.export.lectures_from == FROM_FILE_NAME and is_next_lecture(last, new):
        homes = {old.home for old in earlier} | {new.lecture}
        names = (f"{new.lecture} #{number}" for number in range(2, len(homes) + 2))
        name = next(name for name in names if name not in homes)
        return name, f"a new lecture, {name!r}. {_PRUNE_HINT}"
    home = last.home if new.export.lectures_from == FROM_FILE_NAME else new.lecture
    return home, f"more answers to {home!r}. {_PRUNE_HINT}"


def _place_by_name(new: Block, known: dict[int, Answer], link: Pairing) -> str:
    """Choose between two files' names for a lecture.

    A form saved under each week's name has earlier weeks too.
    """
    old = link.old
    if old.lecture == new.lecture:
        return old.home
    is_smaller = len(new.rows) < len(old.rows)
    if is_smaller:
        shared = set(known.values())
        extra = [i for i, answer in enumerate(old.answers) if answer not in shared]
    else:
        extra = [j for j in range(len(new.rows)) if j not in known]
    if not is_one_lecture(link, extra):
        if is_smaller:
            _move([answer for answer in known.values() if _is_from_larger_file(answer, new)], new)
        return new.lecture
    is_plainer = is_renaming(old.lecture, new.lecture) and len(new.lecture) < len(old.lecture)
    is_named_by_old = old.export.lectures_from == FROM_FILE_NAME and old.home == old.lecture
    if is_named_by_old and (link.is_same_file or is_plainer):
        _move([answer for answer in old.answers if answer.lecture == old.lecture], new)
    return old.home


def _is_from_larger_file(answer: Answer, new: Block) -> bool:
    by = answer.placed_by
    return by.export.lectures_from == FROM_FILE_NAME and len(by.rows) > len(new.rows)


def _move(answers: list[Answer], new: Block) -> None:
    for answer in answers:
        answer.lecture, answer.placed_by = new.lecture, new
