import os
import shutil

import numpy as np

from muddypoint.summarizer.encoding.encoder import load_encoder
from muddypoint.summarizer.encoding.files import find_encoder


def test_vectors_follow_meaning_and_not_the_order_of_texts():
    texts = ["bicycle parts", "bike elements", "the French revolution", ""]
    vectors = load_encoder().encode(texts)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[2]
    assert not vectors[3].any()
    assert np.array_equal(load_encoder().encode(texts[::-1])[::-1], vectors)


def test_offline_one_message_says_what_to_do_and_a_folder_works(tmp_path, write_csv, start_muddypoint):
    answers = write_csv(tmp_path / "answers.csv", [("c", "1", "s", "recursion")])
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    offline.pop("MUDDYPOINT_ENCODER", None)
    failed = start_muddypoint("summarize", answers, "--out", tmp_path / "out", env=offline)
    (line,) = failed.communicate()[1].splitlines()
    assert failed.returncode == 1 and "--encoder" in line
    assert not (tmp_path / "out").exists()

    for file in find_encoder():
        shutil.copy(file, tmp_path)
    worked = start_muddypoint(
        "summarize", answers, "--out", tmp_path / "out", "--encoder", tmp_path, env=offline
    )
    assert "recursion" in worked.communicate()[0]
