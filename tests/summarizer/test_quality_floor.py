"""The shipped model on model-written classes that it was not trained on. The floors are under its figures."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from muddypoint import summarize
from muddypoint.learning.corpus.folders import read_references
from muddypoint.summarizer.phrases.words import terms_of
from muddypoint.text.languages import stop_words

CLASSES = Path(__file__).parent / "classes"
TRAINING = Path(__file__).parents[2] / "training_data"
HELD_OUT = TRAINING / "held_out"


def content(label):
    return terms_of(label, "en", stop_words("en"))


def measure(groups):
    """Bullets are paired with true issues so that the pairs share as many students as possible."""
    members, labels, nothing = [], [], Counter()
    for group, reference in groups:
        summary = summarize(group.responses)
        bullets = [b for b in summary.bullets if b.supporters > 1]
        issues = sorted(
            (i for i in reference.bullets if len(i.students) > 1), key=lambda i: -len(i.students)
        )[:5]
        shared = np.array(
            [[len({m.student for m in b.mentions} & {*i.students}) for i in issues] for b in bullets]
        )
        shared = shared.reshape(len(bullets), len(issues))
        pairs = [(b, i) for b, i in zip(*linear_sum_assignment(-shared), strict=True) if shared[b, i]]
        true_size = sum(len(issue.students) for issue in issues)
        members.append(
            2 * sum(shared[pair] for pair in pairs) / (true_size + sum(b.supporters for b in bullets))
        )
        words = [
            (len(issues[i].students), content(bullets[b].phrase), content(issues[i].phrase)) for b, i in pairs
        ]
        labels.append(
            sum(size * 2 * len(a & b) / (len(a) + len(b)) for size, a, b in words if a & b) / true_size
        )
        quiet = set(reference.nothing)
        nothing.update(both=len(summary.nothing_ids & quiet), ours=len(summary.nothing_ids), true=len(quiet))
    return (
        np.mean(members),
        np.mean(labels),
        nothing["both"] / nothing["ours"],
        nothing["both"] / nothing["true"],
    )


@pytest.mark.parametrize(
    ("folder", "step", "floors"),
    [(CLASSES, 1, (0.62, 0.42, 0.93, 0.88)), (HELD_OUT, 4, (0.67, 0.44, 0.92, 0.9))],
    ids=["classes", "held out"],
)
def test_members_labels_and_nothing(folder, step, floors):
    figures = measure(list(read_references(folder))[::step])
    assert all(figure >= floor for figure, floor in zip(figures, floors, strict=True)), figures


def test_most_concerns_are_found_and_few_look_alikes():
    lines = (HELD_OUT / "concerns.jsonl").read_text("utf-8").splitlines()
    examples = [one for one in map(json.loads, lines) if one["language"] == "en"]
    flagged = summarize([one["text"] for one in examples]).concern_ids
    found, alarms = (
        np.mean([str(n) in flagged for n, one in enumerate(examples) if bool(one["concern"]) == kind])
        for kind in (True, False)
    )
    assert found >= 0.9 and alarms <= 0.2, (found, alarms)


def test_no_test_class_is_in_the_training_data():
    def long_answers(folder):
        return {r.text for group, _ in read_references(folder) for r in group.responses if len(r.text) > 70}

    assert long_answers(TRAINING).isdisjoint(long_answers(HELD_OUT) | long_answers(CLASSES))
