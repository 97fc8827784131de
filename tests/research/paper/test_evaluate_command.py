import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from muddypoint import summarize
from muddypoint.cli.main import cli
from muddypoint.learning.corpus.reading import read_corpus
from muddypoint.pipelines.evaluate import evaluate as run_evaluation
from muddypoint.research.evaluation.plan import Evaluation, Options
from muddypoint.research.paper.systems import RECIPES

CORPUS = Path(__file__).parents[3] / "sample_data" / "corpus"
pytestmark = pytest.mark.usefixtures("wordnet")


@pytest.fixture
def evaluate(tmp_path):
    def evaluate(*words, corpus=CORPUS, status=0):
        result = CliRunner().invoke(cli, ["evaluate", *map(str, [corpus, "--out", tmp_path / "out", *words])])
        assert result.exit_code == status, result.output
        return result.output

    return evaluate


@pytest.fixture
def read(tmp_path):
    return lambda name: pd.read_parquet(tmp_path / "out" / f"{name}.parquet")


@pytest.fixture
def human():
    """The corpus's own summaries as a table."""
    rows = []
    for group in read_corpus(CORPUS):
        for rank, topic in enumerate(group.annotations[0].topics, 1):
            rows.append((*group.group.key, rank, topic.phrase, topic.supporters))
    return pd.DataFrame(rows, columns=["course", "lecture", "prompt", "rank", "phrase", "supporters"])


def means(read, system):
    rows = read("aggregates").query("course.isna() and system == @system")
    return {(row.experiment, row.measure): row.mean for row in rows.itertuples()}


def test_cross_validation_runs_every_experiment(evaluate, read):
    output = evaluate(*(f"--system={system}" for system in RECIPES), "--folds", "course")
    assert all(f"(Table {number})" in output for number in (2, 4, 5, 6, 7, 8))
    scores = read("scores")
    assert scores.groupby("course").fold.unique().map(list).tolist() == [[0], [1], [2]]
    colour = scores.query("experiment == 'colour' and measure == 'F'")
    assert colour.groupby("system").size().to_dict() == dict.fromkeys(RECIPES, 22)
    assert means(read, "cdsum")["colour", "F"] == pytest.approx(
        colour.query("system == 'cdsum'").value.mean()
    )
    assert set(scores.query("experiment == 'clustering'").system) == {
        "LSA + K-medoids",
        "SVM + K-medoids",
        "SVM + OSLOM",
    }
    assert 0.5 < means(read, "SVM")["correlation", "r"] < 1
    test = read("tests").query("system == 'CRF' and measure == 'F'").iloc[0]
    assert test.baseline == "noun phrases" and test.difference > 0 and test.p < 0.05


def test_a_fold_never_sees_its_own_annotations(tmp_path, read):
    """Without one course's highlights, its own bullets stay the same and the other courses' do not."""
    corpus = shutil.copytree(CORPUS, tmp_path / "corpus")
    lines = [json.loads(line) for line in (corpus / "annotations.jsonl").read_text("utf-8").splitlines()]
    for bullet in (bullet for line in lines if line["course"] == "BIO 110" for bullet in line["bullets"]):
        bullet["highlights"] = []
    (corpus / "annotations.jsonl").write_text("\n".join(map(json.dumps, lines)))
    bullets = []
    for folder in (CORPUS, corpus):
        counts = run_evaluation(Evaluation.of(folder, Options(systems=("sequencesum",))), tmp_path / "out")
        assert counts == {"groups_prepared": 22, "folds_trained": 3}
        bullets.append({course: rows.values.tolist() for course, rows in read("bullets").groupby("course")})
    assert bullets[0]["BIO 110"] == bullets[1]["BIO 110"] and bullets[0]["STAT 101"] != bullets[1]["STAT 101"]


def test_a_given_model_is_scored_on_what_summarize_gives(evaluate, read):
    evaluate("--model", "shipped", "--system", "default", "--system", "simsum")
    group = read_corpus(CORPUS)[0].group
    rows = read("bullets").groupby(["course", "lecture", "prompt"]).get_group(tuple(group.key))
    for system in ("default", "simsum"):
        expected = [(b.phrase, b.supporters) for b in summarize(group.responses, system=system).bullets]
        assert [(row.phrase, row.supporters) for row in rows.itertuples() if row.system == system] == expected


def test_outside_tables(evaluate, read, human, tmp_path):
    human.to_parquet(tmp_path / "whole.parquet")
    part = human.query("course == 'ECON 120'").drop(columns="supporters")
    (tmp_path / "part.csv").write_text(
        "A title\n" + part.rename(columns=str.title).to_csv(sep=";", index=False)
    )
    evaluate("--summaries", tmp_path / "whole.parquet", "--summaries", tmp_path / "part.csv")
    assert set(read("scores").system) == {"whole", "part"}
    assert means(read, "whole")["rouge", "R-SU4 F"] == 1 and means(read, "whole")["colour", "F"] > 0.8
    assert means(read, "part")["rouge", "R-1 F"] == pytest.approx(6 / 22)
    assert ("colour", "F") not in means(read, "part")


def test_a_misspelt_lecture_does_not_lower_a_score_unseen(evaluate, human, tmp_path):
    human.replace({"lecture": {"4": "04"}}).to_csv(tmp_path / "theirs.csv", index=False)
    output = evaluate("--summaries", tmp_path / "theirs.csv")
    assert "theirs scores 0 on 4 groups (BIO 110 / 4 / " in output
    assert "It has 4 groups (BIO 110 / 04 / " in output


def test_a_partitioned_folder_is_read_as_pandas_reads_it(evaluate, read, human, tmp_path):
    human.to_parquet(tmp_path / "theirs", partition_cols=["course", "prompt"])
    (tmp_path / "theirs" / "_temporary").mkdir()
    human.to_parquet(tmp_path / "theirs" / "_temporary" / "part.parquet")
    assert "scores 0" not in evaluate("--summaries", tmp_path / "theirs")
    assert means(read, "theirs")["rouge", "R-1 F"] == 1


def test_an_evaluations_own_bullets_score_the_same_again(evaluate, read, tmp_path):
    evaluate("--system", "lexrank", "--system", "phrasesum", "--model", "shipped", "--course", "ECON 120")
    before = {system: means(read, system)["colour", "F"] for system in ("lexrank", "phrasesum")}
    evaluate("--summaries", tmp_path / "out" / "bullets.parquet", "--course", "ECON 120")
    assert {system: means(read, f"bullets:{system}")["colour", "F"] for system in before} == before


def test_one_course_is_cross_validated_by_lecture_as_in_the_paper(evaluate, read):
    assert "6 groups. Leaving out each of 3 lectures" in evaluate("--system=phrasesum", "--course=ECON 120")
    assert set(read("scores").course) == {"ECON 120"}


@pytest.fixture
def small_corpus(tmp_path):
    """Two lectures whose students have ids of their own, as when they come from sheets."""
    (folder := tmp_path / "small").mkdir()
    rows, lines = ["course,lecture,prompt,student,response"], []
    for lecture, phrase in enumerate(["Na/K pump", "none of the proofs made sense"]):
        rows.append(f"C,{lecture},What was confusing?,s{lecture},{phrase}")
        highlight = {"student": f"s{lecture}", "start": 0, "end": len(phrase)}
        bullets = [{"phrase": phrase, "supporters": 1, "highlights": [highlight]}]
        key = {"course": "C", "lecture": lecture, "prompt": "What was confusing?"}
        lines.append(json.dumps(key | {"annotator": "a", "bullets": bullets}))
    (folder / "responses.csv").write_text("\n".join(rows))
    (folder / "annotations.jsonl").write_text("\n".join(lines))
    return folder


def test_a_topic_may_start_like_an_all_clear(evaluate, read, small_corpus, tmp_path):
    answers = pd.read_csv(small_corpus / "responses.csv").assign(supporters=1)
    bullets = [answers.assign(rank=1, phrase=answers.response), answers.assign(rank=2, phrase="Nothing")]
    pd.concat(bullets).to_csv(tmp_path / "theirs.csv", index=False)
    evaluate("--summaries", tmp_path / "theirs.csv", corpus=small_corpus)
    assert set(means(read, "theirs").values()) == {1}


def test_students_are_counted_only_where_ids_recur(evaluate, read, small_corpus):
    evaluate("--system", "lexrank", corpus=small_corpus)
    assert read("corpus").students.isna().all()
    evaluate("--system", "lexrank", "--course", "BIO 110")
    assert read("corpus").students.tolist() == [28, 28]


def test_a_fold_with_too_little_to_learn_from_is_named(evaluate, small_corpus):
    assert "without the fold that holds C / " in evaluate("--system=simsum", corpus=small_corpus, status=1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.drop(columns="rank"), "needs the columns"),
        (lambda table: table.assign(rank=0), "row 2: rank must be"),
        (lambda table: table.assign(phrase=""), "row 2: the phrase is empty"),
        (lambda table: table.assign(rank=1), "row 3: a second bullet"),
        (lambda table: table.assign(course="other"), "no row with the course"),
    ],
)
def test_a_broken_table_is_named(evaluate, human, tmp_path, change, message):
    change(human).to_csv(tmp_path / "table.csv", index=False)
    assert message in evaluate("--summaries", tmp_path / "table.csv", status=1)


def test_bio_files_are_cross_validated_by_lecture(evaluate, read, tmp_path):
    (folder := tmp_path / "bio").mkdir()
    for lecture, topic in enumerate(["hash tables", "binary trees", "linked lists"]):
        answer = "i O\nliked O\n{} B\n{} I\n\nnothing B\n\n".format(*topic.split())
        (folder / f"{lecture}.conll").write_text(answer * 10)
    assert "each of 3 lectures" in evaluate("--rich-features", corpus=folder)
    assert set(read("scores").experiment) == {"extraction"}
    assert means(read, "CRF")["extraction", "F"] == means(read, "CRF, rich features")["extraction", "F"] == 1
    assert read("corpus").iloc[-1][["lectures", "responses", "words", "highlights"]].tolist() == [
        3,
        20,
        50,
        20,
    ]
    (folder / "1.conll").write_text("hash B\ntables X\n")
    assert "1.conll, line 2" in evaluate(corpus=folder, status=1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--folds", "4"], "from 2 to the 3 courses"),
        (["--course", "BIO"], "no course 'BIO'; it has BIO 110, "),
        (["--folds", "week", "--system", "lexrank"], "must be lecture, course or a number"),
        (["--model", "shipped", "--folds", "2"], "scored as it is"),
        (["--model", "nowhere"], "is not a model"),
        (["--summaries", "nowhere.csv"], "cannot read nowhere.csv"),
    ],
)
def test_bad_options_leave_nothing_behind(evaluate, tmp_path, words, message):
    assert message in evaluate(*words, status=1)
    assert not (tmp_path / "out").exists()


def test_without_wordnet_nothing_is_swapped(evaluate, no_wordnet):
    output = evaluate(status=1)
    assert "apt-get install wordnet-base" in output and "--system" in output


def test_a_folder_of_other_files_is_never_written_to(evaluate, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "scores.parquet").write_text("mine")
    assert "is not an evaluation" in evaluate("--system", "lexrank", status=1)
