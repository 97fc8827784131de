"""A corpus as people save and edit it."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

from muddypoint import MuddypointError
from muddypoint.learning.corpus.reading import read_corpus
from muddypoint.learning.corpus.records import Annotation
from muddypoint.learning.corpus.writing import editing_corpus

CORPUS = Path(__file__).parents[3] / "sample_data" / "corpus"


@pytest.fixture
def corpus(tmp_path):
    return shutil.copytree(CORPUS, tmp_path / "corpus")


@pytest.mark.parametrize("separator", ",;\t")
def test_a_spreadsheets_way_of_saving_is_read_and_added_to(corpus, separator):
    path = corpus / "responses.csv"
    header, *rows = csv.reader(io.StringIO(path.read_bytes().decode(), newline=""))
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        top = [["Reflections"], [], [f"{name.title()} " for name in header], [""] * 5]
        csv.writer(file, delimiter=separator).writerows([*top, *rows, [*rows[0][:4], ""]])
    assert read_corpus(corpus) == read_corpus(CORPUS)
    with editing_corpus(corpus) as draft:
        added = Annotation(course="Z", lecture="1", prompt="Why?", annotator="Ada", bullets=())
        draft.add(added, {"s": "a, b; c\td"})
    *old, new = read_corpus(corpus)
    assert (old, new.group.responses[0].text) == (read_corpus(CORPUS), "a, b; c\td")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('C,1,p,a,"two\nlines"\nC,1,p,b,"never closed\nC,1,p,c,lost\n', "line 4: .* check this row's quotes"),
        ("C,1,p,,loops\n", "line 2: the student is empty"),
        ("C,1,p,a,loops\nC,1,p,a,lists\n", "line 3: a second answer"),
        ("C,1,p,a,loops, lists\n", "line 2: more cells than columns"),
    ],
)
def test_a_faulty_row_is_named_by_its_first_line(corpus, rows, message):
    (corpus / "responses.csv").write_text("course,lecture,prompt,student,response\n" + rows)
    with pytest.raises(MuddypointError, match=f"responses.csv, {message}"):
        read_corpus(corpus)


@pytest.mark.parametrize("text", ["", "course,lecture,prompt,student\n", "x" * 200_000])
def test_a_file_without_the_header_is_refused(corpus, text):
    (corpus / "responses.csv").write_text(text)
    with pytest.raises(MuddypointError, match="has no column"):
        read_corpus(corpus)


def test_one_annotator_never_counts_twice(corpus):
    path = corpus / "annotations.jsonl"
    lines = path.read_text("utf-8").splitlines()
    path.write_text("\n".join([*lines, lines[0]]), "utf-8")
    with pytest.raises(MuddypointError, match="line 23: a second annotation of one group by 'model'"):
        read_corpus(corpus)
    path.write_text("\n".join([*lines, json.dumps(json.loads(lines[0]) | {"annotator": "other"})]), "utf-8")
    assert sum(len(group.annotations) for group in read_corpus(corpus)) == 23
