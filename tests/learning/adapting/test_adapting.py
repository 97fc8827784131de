from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from muddypoint.learning.corpus.folders import read_references
from muddypoint.learning.training.lessons import Lesson
from muddypoint.summarizer.encoding.adapter import write_adapter
from muddypoint.summarizer.encoding.encoder import load_encoder, load_transformer
from muddypoint.summarizer.encoding.files import ENGLISH_ENCODER

pytestmark = pytest.mark.tuning


def test_tuning_draws_the_answers_of_one_issue_together(tmp_path):
    from muddypoint.learning.adapting.fitting import fit_adapter

    written = read_references(Path(__file__).parents[3] / "training_data")
    lessons = [Lesson.of(*pair) for pair in islice(written, 2)]
    factors = fit_adapter(
        lessons, [], load_transformer(None, ENGLISH_ENCODER), rank=8, passes=40, seed=0, announce=print
    )
    write_adapter(path := tmp_path / "english.safetensors", factors)

    def margin(adapter):
        issues = lessons[0].issues
        vectors = load_encoder(None, ENGLISH_ENCODER, adapter).encode(lessons[0].words.texts)
        same = np.array([[bool(ours & theirs) for ours in issues] for theirs in issues])
        cosines = vectors @ vectors.T
        return cosines[same & ~np.eye(len(same), dtype=bool)].mean() - cosines[~same].mean()

    assert margin(path) > margin(None) + 0.03
