import json
import shutil
import sys
from pathlib import Path

import apache_beam as beam
import pyarrow.parquet as pq
import pytest
from apache_beam.testing.util import assert_that, equal_to

from muddypoint.essays.components import read_components
from muddypoint.essays.documents import parse
from muddypoint.essays.reading import Essay
from muddypoint.pipelines.running import new_pipeline
from muddypoint.transforms.essays import ScoreEssays

TRASH = "Three hundred volunteers pulled nine tons of trash from the banks."


def rows(folder):
    return pq.read_table(folder).to_pylist()


def test_scores_follow_the_evidence(essays_command, rubric_model, sample, tmp_path):
    assert "formative" in essays_command("score", rubric_model, sample / "new_essays.csv", "--out", tmp_path)
    scores = {row["essay_id"]: row["score"] for row in rows(tmp_path / "scores")}
    assert list(scores) == ["n1", "n2", "n3", "n4"]
    assert list(scores.values()) == sorted(scores.values())
    assert (scores["n1"], scores["n4"], type(scores["n4"])) == (1, 4, int)
    second = rows(tmp_path / "features")[1]
    assert (second["topics_used"], second["topics_missed"]) == (
        ["action"],
        ["pollution", "wildlife", "town life"],
    )
    evidence = [row for row in rows(tmp_path / "evidence") if row["essay_id"] == "n2"]
    assert [(row["kind"], row["text"], row["component"]) for row in evidence] == [
        ("passage", "volunteers pulled the trash", TRASH),
        ("topic", "volunteers", "action"),
    ]
    advice = [row for row in rows(tmp_path / "advice") if row["essay_id"] == "n2"]
    assert {row["name"] for row in advice} == set(second["topics_missed"])
    assert all(row["text"] in (sample / "source.txt").read_text("utf-8") for row in advice)


def test_the_page_counts_students_and_keeps_text_inert(essays_command, rubric_model, essay_file, tmp_path):
    essays = [
        ("<i>", "<script>alert(1)</script> Tourists rent canoes. Again, tourists rent canoes."),
        ("b", "They rent canoes"),
        ("c", " ... "),
    ]
    file = essay_file(essays, ("essay_id", "text"))
    assert "row 4: the essay is empty" in essays_command(
        "score", rubric_model, file, "--out", tmp_path / "out"
    )
    page = (tmp_path / "out/report/index.html").read_text("utf-8")
    assert "<b>2 of 2</b> mentioned <b>“<bdi>town life" in page
    assert page.count("Evidence you used: 1 passage<") == page.count('<mark class="use') == 2
    assert "<script>alert" not in page and "<i>" not in page
    assert rows(tmp_path / "out/rejects") == [{"row": 4, "essay_id": "c", "reason": "the essay is empty"}]
    assert len(rows(tmp_path / "out/scores")) == 2


def test_a_model_of_format_1_scores_as_it_did(essays_command, sample, tmp_path):
    essays_command("score", Path(__file__).parent / "format_1", sample / "new_essays.csv", "--out", tmp_path)
    assert [row["estimate"] for row in rows(tmp_path / "scores")] == pytest.approx(
        [1.0, 1.68, 3.07, 4.0], abs=0.02
    )
    assert TRASH in [row["component"] for row in rows(tmp_path / "evidence")]
    assert len(rows(tmp_path / "advice")) == 12


def test_topics_edited_in_a_model_change_feedback_and_no_score(
    essays_command, rubric_model, sample, tmp_path
):
    model = shutil.copytree(rubric_model, tmp_path / "model")
    essays_command("score", model, sample / "new_essays.csv", "--out", tmp_path / "before")
    edited = (model / "topics.txt").read_text("utf-8") + "Visits, zebra\n"
    (model / "topics.txt").write_text(edited, "utf-8")
    output = essays_command("score", model, sample / "new_essays.csv", "--out", tmp_path / "after")
    assert "'Visits' is not in the source" in output
    assert "Visits" in rows(tmp_path / "after/features")[0]["topics_used"]
    assert rows(tmp_path / "after/scores") == rows(tmp_path / "before/scores")
    train = ("train", sample / "source.txt", sample / "essays.csv", "--scorer", "rubric", "--out", model)
    assert "has been edited" in essays_command(*train, "--topics", sample / "topics", status=1)
    essays_command(*train, "--topics", model)
    assert (model / "topics.txt").read_text("utf-8") == edited


def test_topics_never_replaces_a_page_of_scores(essays_command, rubric_model, sample, tmp_path):
    (tmp_path / "mine.txt").write_text("Otters")
    inputs = (sample / "new_essays.csv", "--topics", tmp_path / "mine.txt", "--out", tmp_path / "out")
    essays_command("score", rubric_model, *inputs)
    assert rows(tmp_path / "out/features")[3]["topics_used"] == ["Otters"]
    page = (tmp_path / "out/report/index.html").read_bytes()
    assert "holds scored essays" in essays_command("topics", sample / "source.txt", *inputs, status=1)
    assert (tmp_path / "out/report/index.html").read_bytes() == page


def test_a_copy_is_flagged(essays_command, rubric_model, sample, essay_file, tmp_path):
    file = essay_file([("a", (sample / "source.txt").read_text("utf-8"), "")])
    assert "own part: 1 essay" in essays_command("score", rubric_model, file, "--out", tmp_path / "out")
    assert rows(tmp_path / "out/scores") == [{"essay_id": "a", "score": 1, "estimate": 1, "is_copy": True}]
    assert "Mostly copied." in (tmp_path / "out/report/index.html").read_text("utf-8")


def test_the_prompt_beside_the_source_is_not_evidence(essays_command, sample, essay_file, tmp_path):
    source = shutil.copy(sample / "source.txt", tmp_path)
    (tmp_path / "prompt.txt").write_text(f"'{TRASH}' Was that enough?")
    file = essay_file(
        [("a", f"{TRASH} I doubt that this was enough, since the herons and otters disappeared.", "")]
    )
    essays_command("topics", source, file, "--method", "positionrank", "--out", tmp_path / "out")
    assert [row["text"] for row in rows(tmp_path / "out/evidence")] == ["the herons and otters disappeared"]
    assert TRASH not in (tmp_path / "out/topics.txt").read_text("utf-8")


def test_a_smaller_run_leaves_no_old_pages(essays_command, rubric_model, essay_file, tmp_path):
    for count, pages in ((201, 2), (3, 1)):
        file = essay_file([(n, "The otters left.", "") for n in range(count)])
        essays_command("score", rubric_model, file, "--out", tmp_path / "out")
        assert len(list((tmp_path / "out/report").iterdir())) == pages
        assert [row["essay_id"] for row in rows(tmp_path / "out/scores")] == list(map(str, range(count)))


def test_the_transform_in_a_users_pipeline(rubric_model):
    with new_pipeline() as pipeline:
        analyses = pipeline | beam.Create([Essay("a", "It was nice.")]) | ScoreEssays(rubric_model)
        assert_that(analyses | beam.Map(lambda a: (a.essay.essay_id, a.score)), equal_to([("a", 1)]))


@pytest.mark.parametrize("method", ["lda", "positionrank"])
def test_topics_without_scores(essays_command, sample, sample_rows, essay_file, tmp_path, method):
    file = essay_file([row[:2] for row in sample_rows], ("essay_id", "text"))
    essays_command("topics", sample / "source.txt", file, "--method", method, "--out", tmp_path / "found")
    source = (sample / "source.txt").read_text("utf-8")
    for name in ("topics.txt", "keywords.txt"):
        components = read_components(str(tmp_path / "found" / name))
        assert len(components.topics) > 3 and "salmon" in components.words()
        assert set(components.words()) <= set(parse(source).words)
    assert len(read_components(str(tmp_path / "found")).examples) > 5
    passages = rows(tmp_path / "found/coverage")
    assert all(row["name"] in row["text"] and row["text"] in source for row in passages)
    assert TRASH in [row["text"] for row in passages]
    essays_command(
        "topics", sample / "source.txt", file, "--topics", tmp_path / "found", "--out", tmp_path / "again"
    )
    assert rows(tmp_path / "again/evidence") == rows(tmp_path / "found/evidence") != []


def test_edited_topics_are_never_replaced(essays_command, sample, tmp_path):
    command = ("topics", sample / "source.txt", sample / "new_essays.csv", "--out", tmp_path)
    for _ in range(2):
        essays_command(*command, "--method", "positionrank")
    edited = (tmp_path / "topics.txt").read_text("utf-8") + "visits, nice, visit\n"
    (tmp_path / "topics.txt").write_text(edited, "utf-8")
    assert "has been edited" in essays_command(*command, "--method", "positionrank", status=1)
    essays_command(*command, "--topics", tmp_path / "topics.txt")
    assert (tmp_path / "topics.txt").read_text("utf-8") == edited
    assert "visits" in rows(tmp_path / "features")[0]["topics_used"]


def test_own_topics_replace_found_ones(essays_command, sample, tmp_path):
    command = ("topics", sample / "source.txt", sample / "new_essays.csv", "--out", tmp_path / "out")
    essays_command(*command, "--method", "positionrank")
    (tmp_path / "topics.txt").write_text("life: salmon, dam\nlife: zebra, lion\n")
    output = essays_command(*command, "--topics", tmp_path)
    assert "2  life: A concrete dam" in output
    assert "0  life\n" in output and output.count("The topic 'life' is not in the source") == 1
    assert read_components(str(tmp_path / "out")) == read_components(str(tmp_path))


@pytest.mark.parametrize("marker", ["[]", "{", '{"format": "x"}'])
def test_a_damaged_folder(essays_command, rubric_model, sample, tmp_path, marker):
    (tmp_path / "muddypoint-essays.json").write_text(marker)
    command = ("score", rubric_model, sample / "new_essays.csv", "--out", tmp_path)
    assert "is damaged" in essays_command(*command, status=1)


def test_swapped_arguments(essays_command, rubric_model, sample, tmp_path):
    command = ("score", sample / "new_essays.csv", rubric_model, "--out", tmp_path)
    assert "is not an essay model" in essays_command(*command, status=1)


def test_students_stay_unnamed(essays_command, rubric_model, essay_file, tmp_path):
    essays = [
        ("Ada Byron", "4", "Ada Byron, ada@example.edu\nTourists rent canoes."),
        ("Bo Quill", "bo.quill@example.edu", "Otters left."),
    ]
    file = essay_file(essays, ("Name", "Student ID", "Essay"))
    assert "replaced by their rows" in essays_command("score", rubric_model, file, "--out", tmp_path / "out")
    assert [row["essay_id"] for row in rows(tmp_path / "out/scores")] == ["4", "row 3"]
    mark = rows(tmp_path / "out/evidence")[0]
    assert essays[0][2][mark["start"] : mark["end"]] == mark["text"] == "Tourists rent canoes"
    page = (tmp_path / "out/report/index.html").read_text("utf-8")
    written = page + "".join(str(rows(file)) for file in tmp_path.rglob("*.parquet"))
    assert "Student <bdi>4<" in page and not any(word in written for word in ("Byron", "ada@", "quill"))


def test_scores_are_shown_out_of_their_total(essays_command, sample, sample_rows, essay_file, tmp_path):
    file = essay_file([(essay_id, text, f"{score}/5") for essay_id, text, score in sample_rows])
    options = ("--topics", sample / "topics", "--scorer", "rubric", "--out", tmp_path / "model")
    essays_command("train", sample / "source.txt", file, *options)
    essays_command("score", tmp_path / "model", sample / "new_essays.csv", "--out", tmp_path / "out")
    assert "Score 4 of 5" in (tmp_path / "out/report/index.html").read_text("utf-8")


def test_another_programs_folder_is_refused(essays_command, rubric_model, sample, tmp_path):
    (tmp_path / "report").mkdir()
    output = essays_command("score", rubric_model, sample / "new_essays.csv", "--out", tmp_path, status=1)
    assert "name a new folder" in output and len(list(tmp_path.rglob("*"))) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:12], "at least 30, and there are 12"),
        (lambda rows: [(*row[:2], 2) for row in rows], "every essay has the score 2"),
        (lambda rows: [*((*row[:2], 2) for row in rows), ("x", "Fine.", 3)], "52 of 53 essays have the"),
        (lambda rows: [*rows, ("x", "Fine.", 44)], "row 54 is 44, and the others run from 1 to 4"),
        (lambda rows: [*rows, ("x", "A.", "3/4"), ("y", "B.", "75%")], "rows 54 and 55 are out of different"),
        (lambda rows: [(*row[:2], "") for row in rows], "no essay has a score"),
        (lambda rows: [(row[0], " ", row[2]) for row in rows], "the essay is empty"),
        (lambda rows: [*rows, ("x", "Fine.", "B+")], "row 54 is not a number"),
        (lambda rows: [*rows, rows[0]], "rows 2 and 54 have the same id"),
    ],
)
def test_unusable_essays(essays_command, sample, sample_rows, essay_file, tmp_path, change, message):
    file = essay_file(change(sample_rows))
    assert message in essays_command("train", sample / "source.txt", file, "--out", tmp_path / "m", status=1)
    assert not (tmp_path / "m").exists()


def test_a_missing_extra(essays_command, sample, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    output = essays_command(
        "train", sample / "source.txt", sample / "essays.csv", "--out", tmp_path, status=1
    )
    assert "muddypoint[essays]" in output


@pytest.mark.parametrize(
    ("change", "message"),
    [({"muddypoint_essays": 3}, "upgrade"), ({"forest": None}, "damaged"), ({"scale": 1}, "damaged")],
)
def test_unusable_models(essays_command, rubric_model, sample, tmp_path, change, message):
    file = shutil.copytree(rubric_model, tmp_path / "m") / "essays.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | change))
    command = ("score", file.parent, sample / "new_essays.csv", "--out", tmp_path / "out")
    assert message in essays_command(*command, status=1)


def test_half_points_and_row_order(essays_command, sample, sample_rows, essay_file, tmp_path):
    halved = [(essay_id, text, int(score) / 2) for essay_id, text, score in sample_rows]
    for name, ordered in (("a", halved), ("b", halved[::-1])):
        options = ("--topics", sample / "topics", "--scorer", "rubric", "--out", tmp_path / name)
        essays_command("train", sample / "source.txt", essay_file(ordered), *options)
    assert (tmp_path / "a/essays.json").read_bytes() == (tmp_path / "b/essays.json").read_bytes()
    essays_command("score", tmp_path / "a", sample / "new_essays.csv", "--out", tmp_path / "out")
    assert [row["score"] for row in rows(tmp_path / "out/scores")][::3] == [0.5, 2.0]


def test_evaluate(essays_command, sample, tmp_path):
    options = ("--method", "positionrank", "--topics", sample / "topics", "--out", tmp_path)
    output = essays_command("evaluate", sample / "source.txt", sample / "essays.csv", *options)
    assert "21 training, 10 dev and 21 test essays" in output
    kappas = {row["method"]: row for row in rows(tmp_path / "qwk")}
    assert kappas["positionrank"]["p_value"] is None and 0 < kappas["manual"]["p_value"] <= 1
    assert 0.5 < kappas["manual"]["low"] <= kappas["manual"]["qwk"] <= kappas["manual"]["high"]
    assert f"{kappas['manual']['qwk']:.3f}" in output
    assert [row["feature"] for row in rows(tmp_path / "correlations") if row["r"] > 0.5] == ["npe"] * 2 + [
        "spc"
    ] * 2
