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
from muddypoint.research.paper.training.highlights import merged_group
from muddypoint.summarizer.model.folder import SHIPPED, ModelFolder
from muddypoint.summarizer.phrases.crf import TAGS, tagged_spans
from muddypoint.summarizer.phrases.token_features import WORD_FEATURES
from muddypoint.text.answers import Answers
from muddypoint.text.tagging import tag

CORPUS = Path(__file__).parents[3] / "sample_data" / "corpus"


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
    assert (summary.bullets[0].phrase, summary.bullets[0].supporters) == ("hash tables", 3)
    assert summary.model != summarize(["loops"]).model


def test_the_same_seed_gives_the_same_model(model, tmp_path):
    train(CORPUS, tmp_path / "again")
    assert ModelFolder.open(tmp_path / "again").fingerprint() == ModelFolder.open(model).fingerprint()


def test_no_word_sequence_from_fewer_than_three_courses_is_stored(model):
    written = defaultdict(str)
    for row in csv.DictReader((CORPUS / "responses.csv").open(encoding="utf-8", newline="")):
        written[row["course"]] += f" < < {' '.join(tag(row['response']).words)} > > "
    values = json.loads((model / "tagger.json").read_text("utf-8"))["values"]
    stored = [value for name in WORD_FEATURES for value in values.get(name, ())]
    assert stored and all(f" {value} " in text for value in stored for text in written.values())
    assert set(json.loads((model / "default.json").read_text("utf-8"))) == {
        "probe",
        "labels",
        "support",
        "same",
    }


def test_the_shipped_model_is_small_plain_and_private():
    assert sum(file.stat().st_size for file in SHIPPED.glob("*.json")) < 5_000_000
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
        ("default.json", "{", "damaged"),
        ("tagger.json", '{"values": {"word": ["a"]}, "weights": [], "transitions": []}', "damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(model, tmp_path, file, text, message):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / file).write_text(text)
    with pytest.raises(MuddypointError, match=message):
        summarize(["loops"], model=copy)
