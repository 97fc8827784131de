"""Apply one batch in this process, for jobs that cannot shuffle: the same steps as the batch transforms."""

import importlib
from collections import Counter, defaultdict
from collections.abc import Iterable

from muddypoint import report
from muddypoint.records import Group, GroupKey, Response
from muddypoint.settings import Settings
from muddypoint.store import state
from muddypoint.store.committing import SummaryRows, commit_course
from muddypoint.store.copies import to_row
from muddypoint.store.failures import Guarded
from muddypoint.store.folder import Store
from muddypoint.store.inputs import input_row, record_input
from muddypoint.store.merging import Revisit, merge_course, recipe
from muddypoint.store.semester.intake import Intake
from muddypoint.store.semester.planning import Batch
from muddypoint.store.tables import ResponseRow
from muddypoint.summarizer.systems import load_system, prepare


def warm_up(settings: Settings) -> None:
    """Load now what the summarizer and the pages would load on first use."""
    answers = enumerate(["the central limit theorem", "why the centrl limit theorem holds"])
    key = GroupKey("", "", "")
    responses = (Response(*key, str(number), str(number), text) for number, text in answers)
    Guarded(load_system(settings)).summarize(Group.of(key, responses))
    importlib.import_module("muddypoint.report.publishing")


def apply_batch(batch: Batch, intake: Intake, settings: Settings) -> Counter[str]:
    """Update the tables and pages of a held store, with whatever an earlier run left pending."""
    store, counts = intake.store, Counter[str]()
    rows: defaultdict[str, list[ResponseRow]] = defaultdict(list)
    revisits: defaultdict[str, list[Revisit]] = defaultdict(list)
    asked = [*batch.revisits, *map(Revisit, state.pending(store))]
    for taken in map(intake.take, batch.shares):
        counts.update(taken.counts, responses_in=len(taken.responses))
        asked += taken.revisits
        for response in taken.responses:
            rows[response.course].append(to_row(response))
        if taken.report:
            record_input(
                store, taken.report.source, [input_row(taken.report), *map(input_row, taken.rejects)]
            )
    for revisit in asked:
        revisits[revisit.course].append(revisit)
    for course in sorted(rows.keys() | revisits.keys()):
        counts.update(_update_course(store, course, rows[course], revisits[course], settings))
    report.refresh(store, state.pending(store))
    return counts


def _update_course(
    store: Store, course: str, rows: Iterable[ResponseRow], revisits: list[Revisit], settings: Settings
) -> Counter[str]:
    merge = merge_course(store, course, rows, revisits, recipe(settings, prepare(settings)), replace=True)
    summaries = []
    if groups := [change.group() for change in merge.changes if change.needs_summary]:
        system = Guarded(load_system(settings))
        summaries = [SummaryRows.of(system.summarize(group)) for group in groups]
    if merge.changes:
        commit_course(store, course, merge.changes, summaries)
    return merge.counts
