"""What is always true of a store, on generated classes."""

import logging
from collections import Counter, defaultdict
from itertools import count

import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from muddypoint.pipelines.summarize import summarize_files

STUDENTS = [f"quillon.{name}@example.edu" for name in "abcdef"]
PHRASES = ["central limit theorem", "CLT", "Q-q plot", "type 1 error", "Nothing", "N/A", "🤔", "the", "été"]
ANSWERS = st.lists(st.sampled_from(PHRASES), min_size=1, max_size=3).flatmap(
    lambda parts: st.sampled_from([" and ", ", ", "\r\n", "\n"]).map(lambda glue: glue.join(parts))
)
ROWS = st.lists(
    st.tuples(st.sampled_from("AB"), st.sampled_from("12"), st.sampled_from([*STUDENTS, ""]), ANSWERS),
    min_size=8,
    max_size=30,
)
# These tell of the files, or of a lecture's place among the others.
NOT_OF_THE_GROUP = ("source", "sources", "copies", "position")


def examples(count):
    return settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))


@pytest.fixture(scope="module")
def summarize(tmp_path_factory, write_csv):
    """Write each list of rows to a new file, and summarize them into a new store."""
    folder, numbers = tmp_path_factory.mktemp("generated"), count()

    def summarize(*files, **options):
        paths = [write_csv(folder / f"{next(numbers)}.csv", rows) for rows in files]
        out = folder / f"store{next(numbers)}"
        summarize_files(paths, out, **options)
        return out, paths

    return summarize


def group_of(row):
    return row["course"], row["lecture"], row["prompt"]


@examples(20)
@given(rows=ROWS)
def test_the_tables_agree_with_the_input_and_each_other(without_beam, summarize, read_tables, rows):
    tables = read_tables(summarize(rows)[0])
    stored = Counter((r["course"], r["lecture"], r["text"]) for r in tables["responses"])
    assert stored == Counter((course, lecture, text) for course, lecture, _, text in rows)

    responses = {(group_of(r), r["response_id"]): r for r in tables["responses"]}
    supporters = defaultdict(set)
    for mention in tables["mentions"]:
        response = responses[group_of(mention), mention["response_id"]]
        assert mention["text"] == response["text"][mention["start"] : mention["end"]]
        assert mention["student"] == response["student"]
        supporters[group_of(mention), mention["rank"]].add(mention["student"])
    counts = {(group_of(bullet), bullet["rank"]): bullet["supporters"] for bullet in tables["summaries"]}
    assert counts == {bullet: len(students) for bullet, students in supporters.items()}
    for bullet in tables["summaries"]:
        written = [r["text"] for r in tables["responses"] if group_of(r) == group_of(bullet)]
        assert bullet["phrase"].strip()
        assert any(" ".join(bullet["phrase"].split()) in " ".join(text.split()) for text in written)


@examples(2)
@given(rows=ROWS, random=st.randoms(use_true_random=False))
def test_row_order_other_groups_and_worker_count_change_nothing(summarize, read_tables, rows, random):
    alone = [row for row in rows if row[:2] == rows[0][:2]]
    expected = read_tables(summarize(alone)[0], without=NOT_OF_THE_GROUP)
    out, _ = summarize(random.sample(rows, len(rows)), beam_flags=["--direct_num_workers=3"])
    for name, table in read_tables(out, without=NOT_OF_THE_GROUP).items():
        assert [row for row in table if group_of(row)[:2] == rows[0][:2]] == expected[name]


@examples(30)
@given(rows=ROWS)
def test_runs_in_any_order_give_the_tables_of_one_run(quick, summarize, read_tables, rows):
    with_other_line_endings = [(*row[:3], row[3].replace("\r\n", "\n")) for row in rows[3:]]
    together, paths = summarize(rows[:6], with_other_line_endings)
    for order in (paths, paths[::-1]):
        out = order[0].with_suffix(".store")
        for path in order:
            summarize_files(path, out)
        assert read_tables(out) == read_tables(together)


@examples(100)
@given(rows=ROWS)
def test_every_answer_is_stored_and_running_again_rewrites_no_file(quick, summarize, file_stamps, rows):
    out, paths = summarize([*rows, ("a", "row", "with", "too", "many", "cells")])
    assert Counter(pq.read_table(out / "responses")["text"].to_pylist()) == Counter(row[3] for row in rows)
    before = file_stamps(out)
    assert summarize_files(paths, out).summarized == 0
    assert file_stamps(out) == before


def test_identities_reach_no_table_or_log_and_answers_no_log(summarize, caplog):
    rows = [("A", "1", student, "heteroscedastic residuals") for student in STUDENTS]
    with caplog.at_level(logging.DEBUG):
        out, _ = summarize([*rows, ("A", "1", STUDENTS[0], "heteroscedastic", "too", "many")])
    tables = repr([pq.read_table(path).to_pylist() for path in out.rglob("*.parquet")])
    assert "heteroscedastic" in tables
    assert "quillon" not in tables + caplog.text
    assert "heteroscedastic" not in caplog.text
