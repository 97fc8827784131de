import json
import zipfile
from collections import Counter

import openpyxl
import pytest

from muddypoint.store.opening import open_store
from muddypoint.store.tables import GROUPS, RESPONSES, SUMMARIES, GroupRow, ResponseRow, SummaryRow

TOPICS = ["osmosis", "mitosis", "enzymes", "ribosomes"]
ACTIVE = ['=HYPERLINK("x")', "+1+1", "@SUM(A1)", "<r><t>&</r>", "bell\x07", "007"]


def make_store(folder, label, extra=""):
    responses, groups, bullets = [], [], []
    for lecture, topic in enumerate(TOPICS, 1):
        key = ("BIO", str(lecture), "Muddy?")
        texts = [f"Why is {topic} slow?{extra}", f"{topic} <b>&", *ACTIVE]
        responses += [
            ResponseRow(*key, f"secret-id{n}", f"secret-student{n}", text, None, "secret-file", False, [])
            for n, text in enumerate(texts)
        ]
        groups.append(GroupRow(*key, 8, 8, 0, 2, "secret-system", "secret-model", "done", ["secret-file"]))
        bullets.append(SummaryRow(*key, 1, f"{label} {topic}", 2, []))
    with open_store(folder, "key") as store:
        for table, rows in [(RESPONSES, responses), (GROUPS, groups), (SUMMARIES, bullets)]:
            store.write(table, "BIO", rows)
    return folder


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stores")
    return make_store(folder / "secret-one", "=one"), make_store(folder / "secret-two", "=two")


@pytest.fixture
def queries(tmp_path):
    (tmp_path / "queries.txt").write_text("\n\n".join(f"={topic}" for topic in TOPICS))
    return tmp_path / "queries.txt"


def trials_of(folder):
    return json.loads(folder.with_suffix(".key.json").read_text())["trials"]


def test_bullets_are_counterbalanced_and_the_key_is_true(study, stores, tmp_path):
    assert study("sheets", *stores, "--out", tmp_path / "s", "--readers", 4).exit_code == 0
    trials = trials_of(tmp_path / "s")
    assert list(Counter((t["item"], t["system"]) for t in trials).values()) == [2] * 8
    assert list(Counter((t["reader"], t["item"]) for t in trials).values()) == [1] * 16
    one, two = map(str, stores)
    cells = {("A", 1, one), ("A", 2, two), ("B", 1, two), ("B", 2, one)}
    assert {(t["group"], t["half"], t["system"]) for t in trials} == cells
    for name in ("Judge", "Rate"):
        sheets = [openpyxl.load_workbook(path)[name] for path in (tmp_path / "s").iterdir()]
        shown = {row[0]: row[2] for sheet in sheets for row in sheet.iter_rows(min_row=2, values_only=True)}
        assert shown == {
            t["code"]: f"• ={t['system'][-3:]} {TOPICS[int(t['document'][1]) - 1]} (2)" for t in trials
        }


@pytest.mark.parametrize("kind", ["bullets", "queries"])
def test_workbooks_are_blind_and_hold_only_text(study, stores, queries, tmp_path, kind):
    sources = stores if kind == "bullets" else (stores[0], "--queries", queries)
    study("sheets", *sources, "--out", tmp_path / "s", "--readers", 2)
    path = tmp_path / "s" / "reader-01.xlsx"
    with zipfile.ZipFile(path) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert not [word for word in (b"secret", b"qtc", b"bm25", b"<f>") if word in everything]
    book = openpyxl.load_workbook(path)
    assert {c.data_type for sheet in book for row in sheet for c in row if c.value is not None} == {"s"}
    originals = {cell.value.strip() for cell in book["Originals"]["B"] if cell.value}
    assert originals >= set(ACTIVE) - {"bell\x07"}


def test_query_summaries_mark_their_terms(study, stores, queries, tmp_path):
    study("sheets", stores[0], "--queries", queries, "--systems", "qtc", "tf", "--out", tmp_path / "s")
    assert {trial["system"] for trial in trials_of(tmp_path / "s")} == {"qtc", "tf"}
    sheet = openpyxl.load_workbook(tmp_path / "s" / "reader-01.xlsx", rich_text=True)["Judge"]
    for _, question, summary, _ in sheet.iter_rows(min_row=2, values_only=True):
        assert {run.text for run in summary if not isinstance(run, str) and run.font.b} == {question[1:]}


def test_the_seed_decides_everything(study, stores, tmp_path):
    made = []
    for name, seed in [("a", 1), ("b", 1), ("c", 2)]:
        study("sheets", *stores, "--out", tmp_path / name, "--seed", seed, "--readers", 2)
        made.append((trials_of(tmp_path / name), (tmp_path / name / "reader-01.xlsx").read_bytes()))
    assert made[0] == made[1] != made[2]


def test_nothing_is_replaced_and_the_key_stays_apart(study, stores, tmp_path):
    out = tmp_path / "s"
    assert "outside" in study("sheets", *stores, "--out", out, "--key", out / "key.json").stderr
    study("sheets", *stores, "--out", out, "--readers", 2)
    assert "is in use" in study("sheets", *stores, "--out", out).stderr
    out.rename(tmp_path / "handed out")
    assert "another study's key" in study("sheets", *stores, "--out", out).stderr


def test_unfair_or_empty_studies_are_refused(study, stores, queries, tmp_path):
    out = ("--out", tmp_path / "s")
    other = make_store(tmp_path / "other", "x", extra="!")
    assert "different answers" in study("sheets", stores[0], other, *out).stderr
    assert "the same" in study("sheets", stores[0], f"{stores[0]}/", *out).stderr
    assert "two groups" in study("sheets", *stores, "--lecture", 1, *out).stderr
    for text, message in [("osmosis", "two queries"), ("osmosis\nzebras", "line 2"), ("the", "stop words")]:
        queries.write_text(text)
        assert message in study("sheets", stores[0], "--queries", queries, *out).stderr
    assert not (tmp_path / "s").exists()
