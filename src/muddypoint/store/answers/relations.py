"""Judge what a new block is to an earlier one: a correction of it, a copy of it, or neither."""

import re
from collections import Counter
from datetime import timedelta
from enum import IntEnum

from muddypoint.reading.lecture_names import names_a_lecture
from muddypoint.store.answers.blocks import Block, Export
from muddypoint.store.answers.pairing import FEW_ROWS, Pairing
from muddypoint.store.history import FROM_TIMES, STATED
from muddypoint.store.likeness import NEARLY_ALL, PHRASE_WEIGHT, SENTENCE_WEIGHT, is_renaming, weight

_NEXT_LECTURE = timedelta(hours=20)


class Relation(IntEnum):
    """Rows that a correction lacks are withdrawn. Those that a copy lacks stay."""

    UNRELATED = 0
    COPY = 1
    CORRECTION = 2


def revises(new: Export, old: Export) -> bool:
    """Whether the new version of a file keeps at least half of the old one's rows."""
    before, after = (Counter((row.lecture, row.wording) for row in e.rows) for e in (old, new))
    shared = before & after
    if 2 * shared.total() < len(old.rows) or weight(text for _, text in shared) < SENTENCE_WEIGHT:
        return False
    pairing = Pairing(Block(old, "", old.rows), Block(new, "", new.rows))
    return 2 * len(pairing.pairs) >= len(old.rows) and pairing.is_beyond_chance


def relation(pairing: Pairing, revised: Export | None) -> Relation:
    """`revised` is the file's previous version, if the new one is mostly the same."""
    old, new = pairing.old, pairing.new
    is_same_name = old.lecture == new.lecture
    is_renamed = pairing.is_same_file and old.lecture not in new.export.blocks
    if are_stated_apart(old, new) and not (is_renamed or pairing.is_timed):
        return Relation.UNRELATED
    takes_nothing_back = new.export.declared == "keep"
    if not takes_nothing_back:
        pairing.add_reworded()
    if (
        pairing.is_same_file
        and is_same_name
        and (_mostly_repeats(pairing) or _corrects_stated_lecture(pairing, old.export is revised))
    ) or (is_renamed and _is_renamed_lecture(pairing, revised)):
        return Relation.COPY if takes_nothing_back else Relation.CORRECTION
    return Relation.COPY if _is_copy(pairing) else Relation.UNRELATED


def are_stated_apart(old: Block, new: Block) -> bool:
    return old.lecture != new.lecture and old.export.lectures_from == new.export.lectures_from == STATED


def is_one_lecture(pairing: Pairing, extra: list[int]) -> bool:
    """For two files named after lectures: whether the larger one's `extra` rows are only late answers."""
    small, large = sorted((pairing.old, pairing.new), key=lambda block: len(block.rows))
    writers = {large.rows[i].student for i in extra}
    if len(writers) > 2 and 2 * len(writers & small.students) > len(writers):
        return False
    if not extra or is_renaming(small.lecture, large.lecture):
        return True
    numbers = [[int(number) for number in re.findall(r"\d+", block.lecture)] for block in (small, large)]
    return 2 * len(extra) < len(small.rows) and (numbers[0] == numbers[1] or not all(numbers))


def is_next_lecture(old: Block, new: Block) -> bool:
    """For a file saved over with other answers: whether they are a new lecture, not another section."""
    if old.span and new.span:
        return new.span[0] - old.span[1] > _NEXT_LECTURE and 2 * len(new.rows) >= len(old.rows)
    if old.students and new.students:
        return 3 * len(old.students & new.students) >= min(len(old.students), len(new.students))
    return not names_a_lecture(new.lecture)


def is_better_evidence(new: Block, old: Block) -> bool:
    """Whether `new` is better evidence of an answer's lecture.

    If both go by times, the fuller export wins.
    """
    one, other = new.export, old.export
    if one.lectures_from != other.lectures_from:
        return one.lectures_from > other.lectures_from
    if one.lectures_from != FROM_TIMES:
        return one.lectures_from == STATED
    if not (one.span and old.span):
        return bool(one.span)
    is_fuller = one.place == other.place or len(one.rows) > len(other.rows)
    return is_fuller and one.span[0] <= old.span[0] + _NEXT_LECTURE / 2


def _mostly_repeats(pairing: Pairing) -> bool:
    old, new, rows = pairing.old, pairing.new, len(pairing.pairs)
    if not pairing.is_beyond_chance:
        return False
    if rows == len(old.rows) or (pairing.is_timed and 2 * rows >= min(len(old.rows), len(new.rows))):
        return True
    shared = weight(old.wordings[i] for i in pairing.pairs.values())
    is_half = 2 * rows >= len(old.rows) and 3 * shared >= old.weight and shared >= PHRASE_WEIGHT
    if is_half and not _shares_only_common_answers(pairing):
        return True
    return pairing.share(new) >= NEARLY_ALL and pairing.weight >= SENTENCE_WEIGHT


def _shares_only_common_answers(pairing: Pairing) -> bool:
    """Whether only common answers such as "Nothing" recur. A real correction also keeps the unique ones."""
    counts = Counter(pairing.old.wordings)
    unique = {i for i, text in enumerate(pairing.old.wordings) if counts[text] == 1}
    is_cut_down = len(pairing.pairs) == len(pairing.new.rows)
    return not is_cut_down and len(unique) > 1 and unique.isdisjoint(pairing.pairs.values())


def _corrects_stated_lecture(pairing: Pairing, is_file_revised: bool) -> bool:
    """A file that states the same lecture again needs less in common to be a correction."""
    old, new = pairing.old, pairing.new
    if new.export.lectures_from != STATED:
        return False
    if pairing.is_timed or old.prompts.isdisjoint(new.prompts):
        return is_file_revised and bool(pairing.pairs)
    if pairing.is_named:
        returning = len(old.students & new.students)
        return 2 * returning >= len(old.students) or (is_file_revised and bool(pairing.pairs))
    if is_file_revised and (pairing.weight >= PHRASE_WEIGHT or 2 * len(new.rows) >= len(old.rows)):
        return True
    # An edit leaves the other rows where they were, but for those that it adds or deletes.
    shift = abs(len(old.rows) - len(new.rows))
    in_place = weight(new.wordings[j] for j, i in pairing.exact.items() if abs(i - j) <= shift)
    is_enough = in_place >= (SENTENCE_WEIGHT if shift else PHRASE_WEIGHT) and 5 * in_place >= old.weight
    return is_enough and (len(old.rows) <= FEW_ROWS or pairing.is_beyond_chance)


def _is_renamed_lecture(pairing: Pairing, revised: Export | None) -> bool:
    """Whether a lecture that the file no longer has is still in it, under the new block's name."""
    old, new = pairing.old, pairing.new
    if pairing.weight >= SENTENCE_WEIGHT or pairing.is_timed:
        return pairing.share(old) >= NEARLY_ALL if are_stated_apart(old, new) else _mostly_repeats(pairing)
    if old.export is not revised or pairing.share(old) < NEARLY_ALL:
        return False
    return new.lecture in old.export.blocks or pairing.share(new) >= NEARLY_ALL


def _is_copy(pairing: Pairing) -> bool:
    old, new = pairing.old, pairing.new
    if not pairing.pairs:
        return False
    names = [block.export.source.rpartition("/")[2] for block in (old, new)]
    if names[0] == names[1]:
        # As in week1/export.csv and week2/export.csv, where only the folders can say that one is a copy.
        names = [old.lecture, new.lecture]
    is_named_alike = not pairing.is_same_file and old.lecture != new.lecture and is_renaming(*names)
    is_expected = is_named_alike or old.lecture == new.lecture
    if is_expected and len(pairing.pairs) == len(old.rows) == len(new.rows):
        return (
            not pairing.is_timed or pairing.weight >= PHRASE_WEIGHT or is_named_alike or old.span == new.span
        )
    share = max(pairing.share(old), pairing.share(new))
    if is_named_alike or (pairing.is_timed and not are_stated_apart(old, new)):
        return share >= 0.5 and (
            pairing.weight >= PHRASE_WEIGHT or (pairing.is_timed and len(pairing.pairs) > 1)
        )
    # One shared answer proves nothing: a student may write the same sentence two weeks running.
    is_several = len({new.wordings[j] for j in pairing.exact}) > 1
    is_enough = share >= NEARLY_ALL and pairing.weight >= SENTENCE_WEIGHT and (is_expected or is_several)
    return pairing.has_only_grown or (is_enough and pairing.is_beyond_chance)
