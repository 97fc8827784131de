"""What a second run does to a store."""

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

from muddypoint.pipelines.summarize import summarize_files
from muddypoint.settings import Settings

SECTION_A = [("stats", "1", "ann", "central limit theorem"), ("stats", "1", "bo", "Nothing")]
SECTION_B = [("stats", "1", "cy", "central limit theorem"), ("stats", "1", "bo", "Nothing")]
LECTURE_2 = [("stats", "2", "ann", "confidence intervals")]
TABLES = ("summaries", "mentions", "responses", "groups", "rejects", "files")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(tmp_path, out, write_csv):
    def run(name, rows, store=out, **options):
        return summarize_files(write_csv(tmp_path / name, rows), store, **options)

    return run


def texts(store):
    return sorted(pq.read_table(store / "responses")["text"].to_pylist())


def test_a_second_section_adds_to_the_first_and_a_shared_row_counts_once(run, out, read_tables):
    run("a.csv", SECTION_A)
    run("b.csv", SECTION_B)
    tables = read_tables(out)
    assert [(g["responses"], g["students"], g["nothing"], g["covered"]) for g in tables["groups"]] == [
        (3, 3, 1, 2)
    ]
    assert [(b["phrase"], b["supporters"]) for b in tables["summaries"]] == [("central limit theorem", 2)]
    assert [r["text"] for r in tables["responses"] if r["nothing"]] == ["Nothing"]


def test_a_corrected_file_takes_back_only_rows_that_no_other_file_has(quick, run, out):
    run("a.csv", SECTION_A)
    run("b.csv", SECTION_B)
    run("a.csv", [("stats", "1", "ann", "sample variance")])
    assert texts(out) == ["Nothing", "central limit theorem", "sample variance"]


def test_next_weeks_download_under_the_same_name_keeps_last_weeks_lecture(quick, run, out):
    run("export.csv", SECTION_A)
    run("export.csv", LECTURE_2)
    assert texts(out) == ["Nothing", "central limit theorem", "confidence intervals"]


def test_pruning_gives_the_tables_of_a_fresh_run(run, out, tmp_path, read_tables):
    run("a.csv", [*SECTION_A, ("mistyped", "1", "ann", "sample variance")])
    assert run("a.csv", LECTURE_2, prune=True).removed == 2
    run("a.csv", LECTURE_2, store=tmp_path / "fresh")
    assert read_tables(out) == read_tables(tmp_path / "fresh")


def test_only_groups_with_new_answers_or_settings_are_summarized(run, out, read_tables):
    run("a.csv", SECTION_A)
    bullets = read_tables(out)["summaries"]
    assert run("copy.csv", SECTION_A).summarized == 0
    assert read_tables(out)["summaries"] == bullets
    outcome = run("a.csv", SECTION_A + LECTURE_2)
    assert (outcome.summarized, outcome.unchanged) == (1, 1)
    assert run("a.csv", SECTION_A + LECTURE_2, settings=Settings(bullets=1)).summarized == 2


def test_a_file_that_became_unusable_takes_nothing_back(quick, run, out, tmp_path, read_tables):
    run("a.csv", SECTION_A)
    before = read_tables(out)
    (tmp_path / "a.csv").write_text("height,weight\n1,2\n")
    assert summarize_files(tmp_path / "a.csv", out, prune=True).files[0].error
    assert read_tables(out) == before


def test_rejects_go_once_their_file_is_corrected(quick, run, out):
    run("a.csv", [*SECTION_A, ("stats", "1", "cy", "too", "many", "cells")])
    assert pd.read_parquet(out / "rejects")["row"].tolist() == [4]
    run("a.csv", SECTION_A)
    assert pd.read_parquet(out / "rejects").empty


@pytest.mark.parametrize("courses", [[], ["../x", "007", "CS 101/A", "Été", "cs", "x" * 400]])
def test_every_table_opens_in_every_reader_with_names_as_written(quick, run, out, tmp_path, courses):
    run("a.csv", [(course, "007", "ann", "sample variance") for course in courses])
    for table in TABLES:
        rows = duckdb.sql(f"select * from '{out}/{table}/*.parquet'").to_arrow_table().num_rows
        assert rows == len(pd.read_parquet(out / table)) == pq.read_table(out / table).num_rows
    groups = pd.read_parquet(out / "groups")
    assert sorted(zip(groups.course, groups.lecture, strict=True)) == [(c, "007") for c in sorted(courses)]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "out"]


def test_a_store_can_be_a_url(run, tmp_path):
    url = f"memory://{tmp_path.name}/store"
    assert run("a.csv", SECTION_A, store=url).summarized == 1
    assert run("a.csv", SECTION_A, store=url).unchanged == 1
