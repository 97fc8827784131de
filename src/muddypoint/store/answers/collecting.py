"""Go through a course's exports in order of arrival, and keep each answer once."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from muddypoint.store.answers.blocks import Answer, Block, Export
from muddypoint.store.answers.pairing import Pairing
from muddypoint.store.answers.placing import place
from muddypoint.store.answers.relations import (
    Relation,
    are_stated_apart,
    is_better_evidence,
    relation,
    revises,
)
from muddypoint.text.counting import counted

_ANYONE = "*"


class Collection:
    """`assumptions` says, by an export's number, what was assumed where the rows could not tell."""

    def __init__(self, exports: Iterable[Export]) -> None:
        self.assumptions: defaultdict[int, list[str]] = defaultdict(list)
        self._answers: list[Answer] = []
        self._by_place: defaultdict[str, list[Block]] = defaultdict(list)
        self._by_wording: defaultdict[tuple[str, str], list[Block]] = defaultdict(list)
        for export in exports:
            self._add(export)

    @property
    def answers(self) -> list[Answer]:
        return [answer for answer in self._answers if answer.holders]

    def _add(self, export: Export) -> None:
        own = [block for block in self._by_place[export.place] if not block.is_replaced]
        revised = own[-1].export if own and revises(export, own[-1].export) else None
        arrival = _Matching(export)
        judged = [
            (relation(pairing := Pairing(old, new), revised), pairing)
            for new in export.blocks.values()
            for old in self._candidates(new, own)
        ]
        links = defaultdict(list)
        judged.sort(key=lambda one: _link_priority(*one), reverse=True)
        for kind, pairing in judged:
            if kind and arrival.link(pairing, kind):
                links[pairing.new].append(pairing)
        corrected = dict.fromkeys(pairing.old for kind, pairing in judged if kind == Relation.CORRECTION)
        # A file that no longer has a lecture at all takes nothing of it back.
        covered = {answer.lecture for answer in arrival.claimed} | {old.home for old in corrected}
        droppable = {answer for old in corrected for answer in old.answers if answer.lecture in covered}
        homes = {}
        for new in export.blocks.values():
            homes[new], assumption = place(new, arrival.found[new], links[new], own)
            self._assume(export, assumption)
        for kind, pairing in judged:
            if not kind:
                arrival.link_certain(pairing, homes[pairing.new])
        for new, home in homes.items():
            self._keep(new, arrival.found[new], home, links[new])
        for old in corrected:
            self._withdraw(old, export, arrival, droppable)

    def _candidates(self, new: Block, own: list[Block]) -> list[Block]:
        """The blocks worth comparing: earlier versions of this lecture, and those that share an answer."""
        found = {
            old: None for old in own if old.lecture == new.lecture or old.lecture not in new.export.blocks
        }
        for student, wording in _students_and_wordings(new) if self._by_wording else ():
            for writer in (student, "") if student else (_ANYONE,):
                found |= dict.fromkeys(self._by_wording.get((writer, wording), ()))
        return [
            old
            for old in found
            if not old.is_replaced
            and (
                not are_stated_apart(old, new) or old.export.place == new.export.place or old.has_time_of_day
            )
        ]

    def _keep(self, block: Block, found: dict[int, Answer], home: str, links: list[Pairing]) -> None:
        for index, row in enumerate(block.rows):
            if (answer := found.get(index)) is None:
                self._answers.append(answer := Answer(home, block, row, copies={block}))
            answer.holders[block] = row
            block.answers.append(answer)
        at_home = (answer for answer in reversed(block.answers) if answer.lecture == home)
        block.anchor = next(at_home, links[0].old.anchor if links else None)
        self._by_place[block.export.place].append(block)
        for key in {*_students_and_wordings(block), *((_ANYONE, wording) for wording in block.wordings)}:
            self._by_wording[key].append(block)

    def _withdraw(self, old: Block, export: Export, arrival: "_Matching", droppable: set[Answer]) -> None:
        """Withdraw the answers that a corrected file dropped, from it and from its deleted copies."""
        dropped = arrival.replaced[old]
        wordings = {wording for block in export.blocks.values() for wording in block.wordings}
        for answer in old.answers:
            if answer in arrival.claimed:
                answer.holders.pop(old, None)
            elif (
                old in answer.holders
                and answer in droppable
                and not _is_older_than_export(answer, old, export)
            ):
                for block in {old} | answer.copies:
                    if block.export.place == export.place or block.export.place in export.vanished:
                        answer.holders.pop(block, None)
                dropped += not answer.holders and answer.worded_by.wording not in wordings
        old.is_replaced = not any(old in answer.holders for answer in old.answers)
        if dropped:
            self._assume(
                export,
                f"a correction of {old.home!r} that withdraws {counted(dropped, 'answer')}. "
                "If it is a new export, --keep brings them back",
            )

    def _assume(self, export: Export, assumption: str) -> None:
        if assumption and not export.declared:
            self.assumptions[export.number].append(f"{export.source} was taken as {assumption}.")


class _Matching:
    """Which rows of a new export are answers that the course has already."""

    def __init__(self, export: Export) -> None:
        self.found: dict[Block, dict[int, Answer]] = {block: {} for block in export.blocks.values()}
        self.claimed: set[Answer] = set()
        # For each corrected block, how many of its answers now have quite another text.
        self.replaced: Counter[Block] = Counter()

    def link(self, pairing: Pairing, kind: Relation) -> bool:
        """Link the paired rows. False if every one of them is already known to be a different answer."""
        is_empty = not pairing.pairs
        pairing = self._without_claimed_rows(pairing)
        if kind == Relation.CORRECTION:
            alike = len(pairing.pairs)
            pairing.add_replaced()
            self.replaced[pairing.old] += len(pairing.pairs) - alike
        for j, i in pairing.pairs.items():
            answer = self._claim(pairing, j, i)
            answer.copies.add(pairing.new)
            if pairing.old.rows[i].prompt != pairing.new.rows[j].prompt or j not in pairing.exact:
                answer.worded_by = pairing.new.rows[j]
        return is_empty or bool(pairing.pairs)

    def link_certain(self, pairing: Pairing, home: str) -> None:
        """Unrelated exports share an answer only if its time, or its student and lecture, say so."""
        old, new = pairing.old, pairing.new
        for j, i in self._without_claimed_rows(pairing).exact.items() if pairing.exact else ():
            one, other, answer = old.rows[i], new.rows[j], old.answers[i]
            is_same_time = pairing.is_timed and one.submitted_at and one.submitted_at == other.submitted_at
            is_same_student = pairing.is_named and one.is_named and answer.lecture == home
            if one.prompt == other.prompt and (
                is_same_student or (is_same_time and not are_stated_apart(old, new))
            ):
                self._claim(pairing, j, i)
                if is_better_evidence(new, answer.placed_by):
                    answer.lecture, answer.placed_by = home, new

    def _claim(self, pairing: Pairing, j: int, i: int) -> Answer:
        self.found[pairing.new][j] = answer = pairing.old.answers[i]
        self.claimed.add(answer)
        return answer

    def _without_claimed_rows(self, pairing: Pairing) -> Pairing:
        taken = {i for i, answer in enumerate(pairing.old.answers) if answer in self.claimed}
        if not taken and not self.found[pairing.new]:
            return pairing
        rest = Pairing(pairing.old, pairing.new, (taken, set(self.found[pairing.new])))
        if len(pairing.pairs) > len(pairing.exact):
            rest.add_reworded()
        return rest


def _students_and_wordings(block: Block) -> dict[tuple[str, str], None]:
    """Each different (student, wording). The student is "" where none is named."""
    students = (row.student if row.student in block.students else "" for row in block.rows)
    return dict.fromkeys(zip(students, block.wordings, strict=True))


def _link_priority(kind: Relation, pairing: Pairing) -> tuple:
    """A sort key: the surest links claim rows first, and links to another file precede a file's own."""
    return pairing.old.lecture == pairing.new.lecture, not pairing.is_same_file, kind, len(pairing.pairs)


def _is_older_than_export(answer: Answer, old: Block, export: Export) -> bool:
    """An export of "the last seven days" lacks older answers without meaning to withdraw them."""
    time = answer.holders[old].submitted_at
    if not (time and export.span and old.export.span):
        return False
    return time < export.span[0] and export.span[1] > old.export.span[1]
