import shutil

import openpyxl
import pyarrow.parquet as pq
import pytest

from muddypoint.research.study.design import design
from muddypoint.research.study.items import Item
from muddypoint.research.study.key import key_beside
from muddypoint.research.study.sheets import write_study

# Liang, "User Based Evaluation of Summary Quality", in hundredths for readers A to J:
# representativeness, relevant and irrelevant.
SLIDES = {
    "QTC": [
        [57, 61, 53, 60, 69, 69, 51, 71, 47, 53],
        [44, 57, 33, 44, 44, 47, 27, 17, 67, 17],
        [43, 33, 37, 33, 33, 37, 57, 60, 23, 33],
    ],
    "Google": [
        [61, 64, 36, 69, 75, 67, 51, 53, 49, 53],
        [20, 43, 27, 23, 23, 30, 40, 23, 57, 27],
        [53, 37, 43, 20, 17, 43, 43, 47, 20, 10],
    ],
}


def make(folder, items, readers, seed=0):
    blocks = [[Item(f"q{n}", ("f",), ("text",), 1, ((), ()))] for n in range(items)]
    key, listed = design(blocks, ("QTC", "Google"), readers, 5, seed)
    write_study(key, listed, folder, key_beside(folder))
    return key


def fill(path, answers):
    book = openpyxl.load_workbook(path)
    for index, name in enumerate(["Judge", "Rate"]):
        for row in book[name].iter_rows(min_row=2):
            row[3].value = answers[row[0].value][index]
    book.save(path)


def edit(path, sheet, **cells):
    book = openpyxl.load_workbook(path)
    for cell, value in cells.items():
        book[sheet][cell] = value
    book.save(path)


@pytest.fixture
def done(tmp_path):
    """Two readers, who find QTC relevant and worth 4, and Google unknown and worth 2."""
    key = make(tmp_path / "s", 4, 2)
    answers = {t.code: ("relevant", 4) if t.system == "QTC" else ("unknown", 2) for t in key.trials}
    for path in (tmp_path / "s").iterdir():
        fill(path, answers)
    return tmp_path / "s"


def qualities(study, folder):
    result = study("score", folder, "--out", folder.parent / "r")
    assert result.exit_code == 0, result.stderr
    return pq.read_table(folder.parent / "r" / "readers.parquet")["quality"].to_pylist()


def test_the_slides_tables_give_their_statistics(study, tmp_path):
    key = make(tmp_path / "s", 200, 10)
    for number, (reader, trials) in enumerate(key.by_reader().items()):
        answers = {}
        for system, table in SLIDES.items():
            rated, relevant, irrelevant = (row[number] for row in table)
            judgements = ["relevant"] * relevant + ["irrelevant"] * irrelevant + ["unknown"] * 100
            for n, trial in enumerate(t for t in trials if t.system == system):
                answers[trial.code] = judgements[n], (5 * rated + n) // 100
        fill(tmp_path / "s" / f"{reader}.xlsx", answers)
    printed = study("score", tmp_path / "s", "--out", tmp_path / "r").stdout
    rows = pq.read_table(tmp_path / "r" / "comparison.parquet").to_pylist()
    assert [(row["measure"], round(row["t"], 3), round(row["r"], 3), row["df"]) for row in rows] == [
        ("representativeness", 0.452, 0.623, 9),
        ("judgeability", 3.588, 0.711, 9),
        ("quality", 4.328, 0.743, 9),
    ]
    assert rows[2]["p"] == pytest.approx(0.0019, abs=1e-4)
    assert "0.743  4.328" in printed
    first = pq.read_table(tmp_path / "r" / "readers.parquet").to_pylist()[0]
    assert (first["representativeness"], first["judgeability"]) == pytest.approx((0.57, 0.87))
    assert pq.read_table(tmp_path / "r" / "judgements.parquet").num_rows == 2000


def test_undefined_statistics_are_null(study, done):
    assert qualities(study, done) == [0.8, 0, 0.8, 0]
    (done / "reader-02.xlsx").unlink()
    assert "No workbook from reader-02" in study("score", done, "--out", done.parent / "r").stdout
    table = pq.read_table(done.parent / "r" / "comparison.parquet")
    assert table["t"].to_pylist() == table["r"].to_pylist() == [None] * 3
    assert table["t"].type == "double"


def test_workbooks_may_be_renamed_rearranged_and_typed_loosely(study, done):
    book = openpyxl.load_workbook(done / "reader-01.xlsx")
    for sheet, retype in [
        (book["Judge"], lambda v: f" {v.upper()}\xa0"),
        (book["Rate"], lambda v: f"{v}.0 "),
    ]:
        rows = [list(row) for row in sheet.iter_rows(min_row=2, max_col=4, values_only=True)]
        sheet.delete_rows(2, 9)
        for *row, value in reversed(rows):
            sheet.append([*row, retype(value)])
        sheet.append(["done, thanks"])
        sheet.insert_rows(1, 2)
        sheet.insert_cols(1)
        sheet.title += " (mine)"
    book.save(done / "from Kim.XLSX")
    (done / "reader-01.xlsx").rename(done / "~$open.xlsx")
    assert qualities(study, done) == [0.8, 0, 0.8, 0]


@pytest.mark.parametrize("rating", [None, " ", 0, 6, 3.5, "good", True, "=1/0"])
def test_every_bad_cell_is_named(study, done, rating):
    edit(done / "reader-01.xlsx", "Rate", D3=rating)
    edit(done / "reader-02.xlsx", "Judge", D5="maybe")
    result = study("score", done, "--out", done.parent / "r")
    assert result.exit_code == 1
    assert "reader-01.xlsx, sheet Rate, cell D3" in result.stderr
    assert "reader-02.xlsx, sheet Judge, cell D5 holds 'maybe'" in result.stderr
    assert not (done.parent / "r").exists()


def test_wrong_files_are_named(study, done, tmp_path):
    make(tmp_path / "other", 4, 2, seed=1)
    shutil.copy(tmp_path / "other" / "reader-01.xlsx", done / "foreign.xlsx")
    shutil.copy(done / "reader-01.xlsx", done / "twice.xlsx")
    (done / "broken.xlsx").write_bytes((done / "twice.xlsx").read_bytes()[:900])
    edit(done / "reader-02.xlsx", "Rate", A2=None, D2=None)
    errors = study("score", done, "--out", tmp_path / "r").stderr
    for message in [
        "another study",
        "both reader-01's",
        "broken.xlsx: not a readable",
        "no row has the code",
    ]:
        assert message in errors
    assert "every answer is blank" in study("score", tmp_path / "other", "--out", tmp_path / "r").stderr


@pytest.mark.parametrize(("text", "message"), [('{"format": 2}', "Upgrade"), ("[]", "not a key")])
def test_a_wrong_key_is_explained(study, done, text, message):
    key_beside(done).write_text(text)
    assert message in study("score", done, "--out", done.parent / "r").stderr
