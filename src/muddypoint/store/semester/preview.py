"""What a backfill would take in, found without writing anything."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from muddypoint.config import Config
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.records import GroupKey
from muddypoint.store.folder import Store
from muddypoint.store.merging import recipe
from muddypoint.store.opening import check_store
from muddypoint.store.semester.inbox import list_inputs
from muddypoint.store.semester.intake import Intake
from muddypoint.store.semester.planning import outdated_courses, unseen
from muddypoint.store.semester.selection import Selection
from muddypoint.summarizer.systems import prepare


@dataclass(slots=True)
class Preview:
    """`responses` and `groups` are by course. A row that two files share counts in each."""

    files: int = 0
    files_done: int = 0
    undated: int = 0
    outdated_courses: int = 0
    responses: Counter[str] = field(default_factory=Counter)
    groups: defaultdict[str, set[GroupKey]] = field(default_factory=lambda: defaultdict(set))
    problems: list[str] = field(default_factory=list)


def preview(config: Config, selection: Selection) -> Preview:
    key, store, listing = Pseudonymizer.load(), Store(config.store), list_inputs(config)
    found = Preview(problems=listing.problems)
    if check_store(store, key.fingerprint):
        current = recipe(config.settings, prepare(config.settings))
        found.outdated_courses = len(outdated_courses(store, current, selection))
    files, intake = unseen(store, listing.files, selection), Intake(store, config.reading, key, selection)
    found.files_done = len(listing.files) - len(files)
    for taken in map(intake.look, files):
        found.files += bool(taken.responses)
        found.undated += taken.counts["undated"]
        if taken.report and taken.report.error:
            found.problems.append(f"{taken.report.source}: {taken.report.error}")
        for response in taken.responses:
            found.responses[response.course] += 1
            found.groups[response.course].add(response.key)
    return found
