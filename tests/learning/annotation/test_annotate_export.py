import shutil
import zipfile
from pathlib import Path

import docx
import pyarrow.parquet as pq
import pytest
from docx.oxml.ns import qn
from sheet_editing import ANSWERS, DETAILS, SUMMARY, files_of, muddypoint, retype

from muddypoint.learning.corpus.reading import read_corpus

SAMPLES = Path(__file__).parents[3] / "sample_data"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annotate") / "store"
    muddypoint("summarize", SAMPLES / "responses", "--out", folder)
    return folder


def test_exported_sheets_train_a_model_that_summarizes(store, tmp_path, corpus):
    sheets, model, again = tmp_path / "sheets", tmp_path / "model", tmp_path / "again"
    muddypoint("annotate", "export", store, "--out", sheets)
    load = ("annotate", "import", sheets, "--out", corpus, "--annotator", "Ada")
    assert "the program's own draft" in muddypoint(*load, status=1)
    retype(min(sheets.iterdir()), DETAILS, 2, 1, "Ada")
    assert "Imported 2 annotations" in muddypoint(*load)
    assert "prompt 1:" not in muddypoint(*load, "--accept-drafts")
    phrases = [bullet.phrase for group in read_corpus(corpus) for bullet in group.annotations[0].bullets]
    assert sorted(phrases) == sorted(pq.read_table(store / "summaries")["phrase"].to_pylist())
    assert "holds no words" in muddypoint("train", corpus, "--out", model)
    muddypoint("summarize", SAMPLES / "responses", "--out", again, "--model", model)
    assert pq.read_table(again / "summaries").num_rows > 0
    assert pq.read_table(again / "groups")["model"][0] != pq.read_table(store / "groups")["model"][0]


def test_a_second_annotator_works_from_a_corpus(tmp_path, corpus):
    shutil.copytree(SAMPLES / "corpus", corpus)
    muddypoint("annotate", "export", corpus, "--out", tmp_path / "sheets", "--lecture", "1")
    muddypoint("annotate", "import", tmp_path / "sheets", "--out", corpus, "--accept-drafts")
    assert files_of(corpus)[0] == files_of(SAMPLES / "corpus")[0]
    counts = {(group.group.key.lecture == "1", len(group.annotations)) for group in read_corpus(corpus)}
    assert counts == {(True, 2), (False, 1)}


def test_a_corrected_draft_needs_no_name_and_is_never_overwritten(store, tmp_path, corpus):
    course = pq.read_table(store / "groups")["course"][0].as_py()
    export = ("annotate", "export", store, "--out", tmp_path / "sheets", "--course", course)
    muddypoint(*export)
    retype(min((tmp_path / "sheets").iterdir()), SUMMARY, 1, 1, "my own words")
    assert "Wrote 0 sheets" in muddypoint(*export)
    muddypoint("annotate", "import", tmp_path / "sheets", "--out", corpus)
    groups = read_corpus(corpus)
    assert {group.group.key[:2] for group in groups} == {(course, groups[0].group.key.lecture)}
    assert groups[0].annotations[0].bullets[0].phrase == "my own words"
    assert "no lecture" in muddypoint(*export, "--lecture", "999", status=1)


def test_a_blank_sheet_from_a_file_has_a_row_a_student_and_names_no_one(write_csv, tmp_path):
    rows = [("../C", "1", "zoe@uni.example", "hash\x0btables"), ("../C", "1", "zoe@uni.example", "recursion")]
    source = write_csv(tmp_path / "in.csv", [*rows, ("../C", "1", "al@uni.example", "the hash tables")])
    muddypoint("annotate", "export", source, "--out", tmp_path / "sheets", "--blank")
    (path,) = (tmp_path / "sheets").iterdir()
    tables = docx.Document(path).tables
    assert [[cell.text for cell in row.cells] for row in tables[ANSWERS].rows[1:]] == [
        ["1", "hash tables\nrecursion"],
        ["2", "the hash tables"],
    ]
    assert not list(tables[ANSWERS]._tbl.iter(qn("w:highlight")))
    assert not any(cell.text for cell in tables[SUMMARY].columns[1].cells[1:])
    with zipfile.ZipFile(path) as archive:
        assert not any(b"uni.example" in archive.read(name) for name in archive.namelist())
