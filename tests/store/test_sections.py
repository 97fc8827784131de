"""Anonymous files that feed one group, and files that would share a name."""

import random

import pandas as pd
import pytest

from muddypoint.pipelines.summarize import summarize_files
from muddypoint.reading import ReadOptions

pytestmark = pytest.mark.usefixtures("quick")

ONE_GROUP = ReadOptions(course="bio", lecture="1")
SHORT = ["osmosis", "Nothing"]
FIVE = [*SHORT, "Nothing", "ATP", "enzymes"]
SPECIFIC = ["why does water move toward the saltier side"]


def write(path, answers, header="response"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([header, *answers]))
    return path


@pytest.mark.parametrize(
    ("one", "other", "students"),
    [
        (SHORT, [*SHORT, "mitosis"], 5),
        (["Nothing"] * 9 + ["ATP"], ["Nothing"] * 9 + ["mitosis"], 20),
        (SHORT, SHORT, 2),
        (FIVE, [*FIVE, "Nothing"], 6),
        (SPECIFIC, [*SPECIFIC, "mitosis"], 2),
    ],
)
def test_sections_add_up_and_exports_do_not_in_any_order(tmp_path, read_tables, one, other, students):
    files = [write(tmp_path / "a.csv", one), write(tmp_path / "b.csv", other)]
    outcome = summarize_files(files, tmp_path / "once", options=ONE_GROUP)
    assert outcome.repeats == len(one) + len(other) - students
    assert pd.read_parquet(tmp_path / "once/groups").students.tolist() == [students]
    for file in reversed(files):
        summarize_files(file, tmp_path / "twice", options=ONE_GROUP)
    assert read_tables(tmp_path / "twice") == read_tables(tmp_path / "once")


def test_the_decision_is_made_again_when_a_file_changes(tmp_path):
    summarize_files(write(tmp_path / "b.csv", FIVE), tmp_path / "out", options=ONE_GROUP)
    for answers, students in [(SHORT, 7), ([*FIVE, "mitosis"], 6)]:
        summarize_files(write(tmp_path / "a.csv", answers), tmp_path / "out", options=ONE_GROUP)
        assert pd.read_parquet(tmp_path / "out/groups").students.tolist() == [students]


@pytest.mark.parametrize(
    ("inputs", "courses"),
    [
        (["x/bio/l1.csv"], ["bio"]),
        (["x/bio"], ["bio"]),
        (["x/bio/l1.csv", "x/chem/l1.csv"], ["bio", "chem"]),
        (["x", "y"], ["chem", "x/bio", "y/bio"]),
    ],
)
def test_a_folder_names_the_course(tmp_path, inputs, courses):
    for folder in ("x/bio", "x/chem", "y/bio"):
        write(tmp_path / folder / "l1.csv", SHORT)
    summarize_files([tmp_path / name for name in inputs], tmp_path / "out")
    assert sorted(pd.read_parquet(tmp_path / "out/groups").course) == courses


def test_no_store_is_created_without_a_usable_file(tmp_path):
    outcome = summarize_files(write(tmp_path / "a.csv", ["1,2"], "height,weight"), tmp_path / "out")
    assert "no 'response' column" in outcome.files[0].error
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("header", ["response", "lecture,response"])
@pytest.mark.parametrize("second", ["week1.csv", "b/week1.csv"])
def test_terse_sections_are_kept_and_their_edits_are_corrections(tmp_path, header, second):
    topics = ["entropy", "Nothing", "moles", "pH", "buffers", "N/A", "the lab", "redox"]
    for seed in range(6):
        folder, rng, lecture = tmp_path / str(seed), random.Random(seed), "1," * ("," in header)
        one, other = ([lecture + rng.choice(topics) for _ in range(rng.randint(15, 40))] for _ in "ab")
        edited = [*other[:3], *other[4:9], lecture + "orbitals", *other[10:]]
        for name, answers in [("week1.csv", one), (second, other), (second, edited)]:
            path = write(folder / name, answers, header)
            summarize_files(path, folder / "out", options=ReadOptions(course="chem"))
        assert len(pd.read_parquet(folder / "out/responses")) == len(one) + len(edited)


def test_large_terse_sections_that_share_stock_sentences_are_both_kept(tmp_path):
    stock = ["Nothing was confusing today", "It all made sense to me"]
    answers, rng = [*stock, *(f"problem {number}" for number in range(20))], random.Random(0)
    for size in (150, 160):
        summarize_files(write(tmp_path / "chem/week1.csv", rng.choices(answers, k=size)), tmp_path / "out")
    assert pd.read_parquet(tmp_path / "out/groups").responses.tolist() == [310]


@pytest.mark.parametrize("order", [1, -1])
def test_a_small_terse_form_that_grows_counts_once(tmp_path, order):
    words = ["pH", "moles", "redox", "gas", "Nothing", "ions", "salt", "heat", "Nothing"]
    for week in (1, 2, 3):
        summarize_files(write(tmp_path / f"c/week{week}.csv", words[: 3 * week][::order]), tmp_path / "out")
    assert pd.read_parquet(tmp_path / "out/groups").responses.tolist() == [3, 3, 3]
