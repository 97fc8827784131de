import csv
import json
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from muddypoint import MuddypointError, summarize
from muddypoint.cli.main import cli
from muddypoint.learning.corpus.reading import read_corpus
from muddypoint.learning.training.tagger import attributes, fit_crf, tagger_of
from muddypoint.research.paper.answers import Answers
from muddypoint.research.paper.training.highlights import merged_group
from muddypoint.summarizer.model.folder import SHIPPED, ModelFolder
from muddypoint.summarizer.phrases.crf import TAGS, tagged_spans
from muddypoint.text.tagging import tag

CORPUS = Path(__file__).parents[3] / "sample_data" / "corpus"
WRITTEN = Path(__file__).parents[3] / "training_data"
FORMAT_1 = Path(__file__).parent / "model_format_1"


def train(corpus, out, *options):
    return CliRunner().invoke(cli, ["train", str(corpus), "--out", str(out), *options])


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    result = train(CORPUS, folder)
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture
def corpus(tmp_path):
    return shutil.copytree(CORPUS, tmp_path / "corpus")


def test_a_trained_model_summarizes(model):
    summary = summarize(
        ["hash tables", "the hash tables", "I didn't get hash tables", "recursion"], model=model
    )
    assert "hash tables" in summary.bullets[0].phrase and summary.bullets[0].supporters == 3
    assert summary.model != summarize(["loops"]).model


def test_the_same_seed_gives_the_same_model(model, tmp_path):
    train(CORPUS, tmp_path / "again")
    assert ModelFolder.open(tmp_path / "again").fingerprint() == ModelFolder.open(model).fingerprint()


def test_no_word_sequence_from_fewer_than_three_courses_is_stored(model):
    written = defaultdict(str)
    for row in csv.DictReader((CORPUS / "responses.csv").open(encoding="utf-8", newline="")):
        written[row["course"]] += f" < < {' '.join(tag(row['response']).words)} > > "
    values = json.loads((model / "tagger.json").read_text("utf-8"))["values"]
    stored = [value for name in values if name.startswith("word") for value in values[name]]
    assert stored and all(f" {value} " in text for value in stored for text in written.values())
    values = json.loads((model / "english.json").read_text("utf-8"))["marker"]["tagger"]["values"]
    stored = [value for name in values if name.startswith("word") for value in values[name]]
    assert stored and all(f" {value} " in text for value in stored for text in written.values())


def test_the_shipped_model_is_small_plain_and_private():
    assert sum(file.stat().st_size for file in SHIPPED.glob("*.*")) < 10_000_000
    assert json.loads((SHIPPED / "model.json").read_text())["min_courses"] >= 3


def test_the_stored_tagger_agrees_with_crfsuite():
    groups = [merged_group(Answers.of(group.group), group.annotations) for group in read_corpus(CORPUS)]
    crf = fit_crf(groups[1:], min_courses=1)
    tagger, group = tagger_of(crf), groups[0]
    lengths = [len(taggings[0]) for taggings in group.taggings]
    tokens = iter(attributes(group.features))
    answers = [[next(tokens) for _ in range(length)] for length in lengths]
    expected = [
        [token[t] for t in TAGS] for answer in answers for token in crf.predict_marginals_single(answer)
    ]
    np.testing.assert_allclose(tagger.marginals(group.features, lengths), expected, atol=1e-3)
    paths = [[TAGS.index(t) for t in crf.predict_single(answer)] for answer in answers]
    assert tagger.spans(group.features, lengths) == [tagged_spans(path) for path in paths]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"end": 9999}, "out of range"), ({"student": "nobody"}, "unknown student"), ({"start": "x"}, "start")],
)
def test_a_broken_corpus_is_named_by_file_and_line(corpus, tmp_path, change, message):
    lines = [json.loads(line) for line in (corpus / "annotations.jsonl").read_text("utf-8").splitlines()]
    lines[2]["bullets"][0]["highlights"][0].update(change)
    (corpus / "annotations.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = train(corpus, tmp_path / "model")
    assert result.exit_code == 1 and "annotations.jsonl, line 3" in result.output and message in result.output


def test_too_small_a_corpus(corpus, tmp_path):
    annotations = corpus / "annotations.jsonl"
    annotations.write_text(annotations.read_text("utf-8").splitlines()[0], "utf-8")
    assert "at least 2 groups" in train(corpus, tmp_path / "model").output


def test_a_folder_that_is_not_a_model_is_never_overwritten(corpus):
    assert "is not a model" in train(corpus, corpus).output


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("model.json", '{"muddypoint_model": 99}', "format 99"),
        ("english.json", "{", "damaged"),
        ("english.safetensors", "not tensors", "damaged"),
        ("tagger.json", '{"values": {"word": ["a"]}, "weights": [], "transitions": []}', "damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(model, tmp_path, file, text, message):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / file).write_text(text)
    with pytest.raises(MuddypointError, match=message):
        summarize(["loops"], model=copy, system="sequencesum")


@pytest.fixture
def references(tmp_path):
    """Twelve English classes, with lists of students and no highlights or stances."""
    (folder := tmp_path / "references").mkdir()
    lines = map(json.loads, (WRITTEN / "references.jsonl").read_text("utf-8").splitlines())
    records = [record for record in lines if record["course"].startswith("en")][:12]
    for record in records:
        record["bullets"] = [{"phrase": b["phrase"], "students": b["students"]} for b in record["bullets"]]
    (folder / "references.jsonl").write_text("\n".join(map(json.dumps, records)))
    shutil.copyfile(WRITTEN / "responses.csv", folder / "responses.csv")
    return folder


def test_references_alone_train_the_default_and_the_run_says_what_they_cannot_teach(references, tmp_path):
    result = train(references, tmp_path / "model")
    assert result.exit_code == 0, result.output
    assert "phrases, stances, concerns: those come from the shipped model" in result.output
    summary = summarize(["hash tables", "the hash tables", "Nothing"], model=tmp_path / "model")
    assert (summary.bullets[0].supporters, summary.nothing) == (2, 1)
    with pytest.raises(MuddypointError, match=r"annotations\.jsonl"):
        summarize(["loops"], model=tmp_path / "model", system="cdsum")


def test_an_unknown_student_in_a_reference_is_named(references, tmp_path):
    path = references / "references.jsonl"
    path.write_text(path.read_text().replace('"s1"', '"nobody"', 1))
    assert (
        "references.jsonl, line 1: unknown student 'nobody'" in train(references, tmp_path / "model").output
    )


def test_tuning_needs_examples_of_everything(references, tmp_path):
    result = train(references, tmp_path / "model", "--tune-encoder")
    assert result.exit_code == 1 and "training_data" in result.output


def test_a_model_of_format_1_runs_and_the_run_says_what_it_borrows(tmp_path, write_csv):
    answers = write_csv(tmp_path / "answers.csv", [("c", "1", s, "the hash tables") for s in "abc"])
    for system in ("default", "sequencesum"):
        words = [answers, "--out", tmp_path / system, "--model", FORMAT_1, "--system", system]
        result = CliRunner().invoke(cli, ["summarize", *map(str, words)])
        assert result.exit_code == 0 and "hash tables" in result.output
        assert "has format 1" in result.output and "from the shipped model" in result.output
