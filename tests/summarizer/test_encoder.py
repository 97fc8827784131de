import os
import select
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from muddypoint import MuddypointError, summarize
from muddypoint.arrays import unit
from muddypoint.summarizer.encoding.adapter import read_changes
from muddypoint.summarizer.encoding.bert import VOCABULARY, run_bert
from muddypoint.summarizer.encoding.encoder import load_encoder, load_transformer
from muddypoint.summarizer.encoding.files import ENGLISH_ENCODER, find_encoder
from muddypoint.summarizer.model.folder import ModelFolder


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


def test_an_encoder_of_another_version_is_refused(tmp_path):
    for file in find_encoder():
        shutil.copyfile(file, tmp_path / file.name)
    with (tmp_path / "tokenizer.json").open("a") as file:
        file.write(" ")
    with pytest.raises(MuddypointError, match=r"tokenizer\.json is damaged or of another version"):
        summarize(["loops"], encoder=tmp_path)


def test_a_folder_without_the_multilingual_encoder_says_what_to_copy(tmp_path):
    for file in find_encoder():
        shutil.copyfile(file, tmp_path / file.name)
    with pytest.raises(MuddypointError, match=r"multilingual has no model\.safetensors; copy"):
        summarize(["中心极限定理", "方差"], encoder=tmp_path)


def test_the_training_arithmetic_agrees_with_onnxruntime_with_and_without_the_adapter():
    adapter = ModelFolder.open(None).adapter("english")
    plain, adapted = (load_transformer(None, ENGLISH_ENCODER, one) for one in (None, adapter))
    ids = np.array(
        [[plain.start, *(p for w in ("why", "eigenvalues", "matter") for p in plain.pieces(w)), plain.end]]
    )
    weights = plain.all_weights()
    changed = weights | {name: weights[name] + change for name, change in read_changes(adapter)}
    for transformer, own in ((plain, weights), (adapted, changed)):
        ours = run_bert(own, own[VOCABULARY][ids], np.arange(ids.size), np.ones((1, 1, ids.size), bool))
        assert (unit(ours) * unit(transformer.run(ids, np.ones_like(ids)))).sum(axis=-1).min() > 0.93


@pytest.mark.parametrize("way", ["command", "library"])
def test_a_run_makes_no_connection_and_starts_no_telemetry(way, tmp_path, write_csv):
    find_encoder()
    answers = write_csv(tmp_path / "answers.csv", [("c", "1", "s", "recursion")])
    words = {
        "command": ["-m", "muddypoint", "summarize", answers, "--out", tmp_path / "out"],
        "library": ["-c", "import muddypoint; muddypoint.summarize(['loops'])"],
    }[way]
    (home := tmp_path / "home").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        inherited = {k: v for k, v in os.environ.items() if not k.upper().endswith(("_PROXY", "_TELEMETRY"))}
        proxies = {
            name: address
            for one in ("http", "https", "all")
            for name in (f"{one}_proxy", f"{one}_proxy".upper())
        }
        places = {"HOME": str(home), "XDG_CACHE_HOME": str(home), "HF_HUB_CACHE": HF_HUB_CACHE}
        subprocess.run(
            [sys.executable, *words], env=inherited | proxies | places, check=True, capture_output=True
        )
        assert not select.select([proxy], [], [], 0)[0]
    # The telemetry writes a device id at once, and connects only later.
    assert not list(home.rglob("*icrosoft*"))
