from collections import defaultdict
from datetime import UTC, datetime

import pytest

from muddypoint import report
from muddypoint.store.opening import open_store
from muddypoint.store.tables import GROUPS, MENTIONS, RESPONSES, SUMMARIES

CONFUSING = "What was confusing?"
STANCES = (":unclear", ":interest", ":praise", ":complaint", ":logistics")
SOURCE = "/srv/exports/secret-file.csv"


def _row(table, **values):
    return table.row(**{name: values.get(name) for name in table.schema.names})


def _group_rows(key, answers, when):
    """An answer is its text, or (text, label, ...), where a label is its bullet and the highlight.

    A label may end in its stance, as "pace:complaint". An answer that starts with "HELP" is a concern, and
    one that starts with "Also" is by the student before.
    """
    common = dict(zip(("course", "lecture", "prompt"), key, strict=True))
    by_label, students, nothing = defaultdict(list), [], 0
    for number, answer in enumerate(answers):
        text, *labels = (answer,) if isinstance(answer, str) else answer
        students.append(students[-1] if text.startswith("Also") else f"pseudonym{number:04}")
        ids = {"response_id": f"response{number:04}", "student": students[-1], **common}
        flags = {"nothing": text == "nothing", "concern": text.startswith("HELP")}
        nothing += flags["nothing"]
        yield (
            RESPONSES,
            _row(RESPONSES, **ids, **flags, text=text, submitted_at=when, source=SOURCE, copies=[]),
        )
        for label in labels:
            by_label[label].append((ids, text))
    supporters = {label: {ids["student"] for ids, _ in said} for label, said in by_label.items()}
    for rank, label in enumerate(sorted(by_label, key=lambda label: -len(supporters[label])), 1):
        said = by_label[label]
        phrase, stance = label.rsplit(":", 1) if label.endswith(STANCES) else (label, None)
        words = {"phrase": phrase, "quotes": [said[0][1]], "point": stance and said[-1][1], "stance": stance}
        yield SUMMARIES, _row(SUMMARIES, **common, **words, rank=rank, supporters=len(supporters[label]))
        for ids, text in said:
            span = phrase if phrase in text else text
            start = text.index(span)
            yield MENTIONS, _row(MENTIONS, **ids, rank=rank, start=start, end=start + len(span), text=span)
    counts = {"responses": len(answers), "students": len(set(students)), "nothing": nothing}
    covered = len(set().union(*supporters.values()))
    counts |= {"date": when.date(), "position": when.toordinal()} if when else {}
    yield GROUPS, _row(GROUPS, **common, **counts, covered=covered, fingerprint="done", sources=[SOURCE])


@pytest.fixture(scope="session")
def fill_store():
    """Write tables with known bullets. A course maps a lecture, or (lecture, prompt), to its answers."""

    def fill(path, courses, times=None):
        with open_store(path, "a fingerprint") as store:
            for course, groups in courses.items():
                tables = {table: [] for table in (RESPONSES, MENTIONS, SUMMARIES, GROUPS)}
                for name, answers in groups.items():
                    key = (course, name, CONFUSING) if isinstance(name, str) else (course, *name)
                    for table, row in _group_rows(key, answers, (times or {}).get(key[1])):
                        tables[table].append(row)
                for table, rows in tables.items():
                    store.write(table, course, rows)
        return path

    return fill


@pytest.fixture(scope="session")
def said():
    def answers(label, times):
        return [(f"I am lost on {label.split(':')[0]}, take {number}", label) for number in range(times)]

    return answers


@pytest.fixture(scope="session")
def statistics(said):
    return {
        "1": [*said("standard error", 3), *said("box plots", 2), *said("skew", 2), *said("homework", 2)],
        "2": [*said("Standard errors", 4), *said("central limit theorem", 3), *said("homework", 2)],
        "9": [*said("CLT", 2), *said("homework", 3), "nothing"],
        "10": [
            *said("central limit theorem", 3),
            *said("standard error", 1),
            ("😀 both p-values and standard error", "p-values", "standard error"),
            "the café was loud, and what is skew?",
            "skew again",
            "nothing",
            "nothing",
        ],
        ("10", "What was interesting?"): said("the dice game", 2),
    }


@pytest.fixture(scope="session")
def tricky_texts():
    return [
        "<script>window.ran = 1</script>",
        '</script></style></title><img src=x onerror="window.ran = 1">',
        '" onfocus="window.ran = 1" autofocus x=\'',
        "{{ 7 * 7 }} {% raw %} <!-- &amp;",
        "**bold** [link](notes.md) ![](x.png) `code` _x_ <b>x</b> ~~gone~~ \\",
        "[bold red]Rich[/] markup",
        '=HYPERLINK("notes.txt","click")',
        "+1;=2*3",
        "@SUM(A1)",
        "{=1+1}",
    ]


@pytest.fixture(scope="session")
def pages(tmp_path_factory, fill_store, said, statistics, tricky_texts):
    """A store with pages for the browsers. The course "full" has everything that a page can show."""
    answers = [(f"{text} {'long' * 60}", text) for text in tricky_texts]
    tricky = {(text, f"Muddy? {text}"): answers[n:] for n, text in enumerate(tricky_texts)}
    large = [*(f"answer {n}" for n in range(250)), "la derivación", "Red-black trees", "red black"]
    times = {f"2025-09-{day:02}": datetime(2025, 9, day, 12, tzinfo=UTC) for day in range(2, 24, 3)}
    topics = ["removing from a heap", "AVL rotations", "hash collisions", "amortized time", "tries"]
    wordy = ", and I could not follow the second half of the worked example that we did on the board" * 2
    full = {}
    for day in times:
        for prompt, stance in [(CONFUSING, "unclear"), ("What was interesting?", "interest")]:
            labels = [f"{topic}:{stance}" for topic in topics]
            full[day, prompt] = [(text + wordy, one) for label in labels for text, one in said(label, 3)]
            full[day, prompt] += ["nothing", "the room"]
    full[day, CONFUSING] += [*said("pace:complaint", 2), "HELP, I have not eaten since Sunday"]
    courses = {"STAT": statistics, tricky_texts[1]: tricky, "large": {"1": large}, "full": full}
    for count in (4, 6):
        prompts = [f"Question {n}: what was muddy{wordy[:60]}?" for n in range(count)]
        courses[f"{count} prompts"] = {("1", prompt): full[day, CONFUSING] for prompt in prompts}
    store = fill_store(tmp_path_factory.mktemp("store"), courses, times)
    report.refresh(store, courses)
    return store
