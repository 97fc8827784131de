"""The system "llm" through the commands, with a store."""

import json
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from muddypoint.cli.main import cli
from muddypoint.summarizer.llm.system import _connect

KEY = "sk-a-secret-key"
CORPUS = Path(__file__).parents[3] / "sample_data" / "corpus"
BUSY = 503, {"retry-after-ms": "1"}, {}


def run(*words):
    return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False)


def rows(store, table):
    return pq.read_table(store / table).to_pylist()


def systems(store):
    return {(row["course"], row["lecture"]): row["system"] for row in rows(store, "groups")}


def last_record(store):
    return json.loads(max((store / "runs").iterdir()).read_text())


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def export(tmp_path, write_csv, answers):
    groups = [("CS 101", "1"), ("CS 101", "2"), ("LAW 5", "1")]
    lines = [
        (course, lecture, f"student{n}", f"{text} ({course[0]}{lecture})" if n < 10 else text)
        for course, lecture in groups
        for n, text in enumerate(answers)
    ]
    return write_csv(tmp_path / "export.csv", lines)


@pytest.fixture
def config(tmp_path, export, server):
    """Only CS 101 goes to the model."""
    path = tmp_path / "muddypoint.toml"
    path.write_text(
        f'inputs = "export.csv"\nstore = "store"\nllm_url = "{server.url}"\n'
        '[courses."cs101"]\nsystem = "llm"\nllm_model = "campus-model"\ntimezone = "UTC"\n'
    )
    return path


def test_summarize_writes_the_same_tables_and_a_page_that_names_the_model(server, export, store):
    label = "<b>Recursion</b> & co"
    server.reply = lambda asked: json.dumps(asked.sorted()).replace("How recursion stops", label)
    result = run("summarize", export, "--out", store, *server.flags)
    assert result.exit_code == 0, result.output
    assert "The language model got 4 requests: 400 tokens in and 40 out." in result.output
    assert {(row["phrase"], row["supporters"]) for row in rows(store, "summaries")} == {
        (label, 6),
        ("Pointer arithmetic", 4),
    }
    assert len(rows(store, "mentions")) == 3 * 10
    page = next((store / "report").glob("cs*.html")).read_text()
    assert "<bdi>campus-model</bdi>" in page
    assert label not in page

    assert run("summarize", export, "--out", store.parent / "plain").exit_code == 0
    study = run(
        "study", "sheets", store, store.parent / "plain", "--out", store.parent / "study", "--groups", 2
    )
    assert study.exit_code == 0, study.output


def test_a_night_follows_each_course_and_pays_once(server, config, store, monkeypatch):
    monkeypatch.setenv("MUDDYPOINT_LLM_KEY", KEY)
    assert "The language model would get about 2 requests" in run("nightly", config, "--dry-run").output
    assert not server.greetings
    assert run("nightly", config).exit_code == 0
    assert systems(store) == {("CS 101", "1"): "llm", ("CS 101", "2"): "llm", ("LAW 5", "1"): "default"}
    assert not any("(L1)" in asked.message for asked in server.asked)
    record = last_record(store)
    assert (record["llm_requests"], record["llm_input_tokens"], record["llm_output_tokens"]) == (3, 300, 30)
    assert not any(KEY.encode() in path.read_bytes() for path in store.rglob("*") if path.is_file())

    config.write_text(config.read_text() + "llm_timeout = 20\n")
    assert "Nothing new" in run("nightly", config).output
    config.write_text(config.read_text() + "bullets = 1\n")
    assert "2 groups summarized" in run("nightly", config).output
    assert len(server.asked) == 2


@pytest.mark.parametrize("fault", [BUSY, "No."])
def test_a_failed_group_is_marked_reported_and_tried_again(server, config, store, fault):
    server.reply = lambda asked: fault if "(C2)" in asked.message else asked.sorted()
    result = run("nightly", config)
    assert result.exit_code == 3
    assert "CS 101 / 2" in result.output
    assert "the embedded summarizer stood in" in rows(store, "failures")[0]["reason"]
    assert systems(store)["CS 101", "2"] == "default"
    assert any(row["lecture"] == "2" for row in rows(store, "summaries"))
    assert "The language model failed here" in next((store / "report").glob("cs*.html")).read_text()

    server.reply, server.asked = lambda asked: asked.sorted(), []
    assert run("nightly", config).exit_code == 0
    assert systems(store)["CS 101", "2"] == "llm"
    assert len(server.asked) == 1


def test_a_run_that_was_killed_pays_for_no_reply_twice(server, config, store, start_muddypoint):
    def reply(asked):
        while "(C2)" in asked.message and process.poll() is None:
            time.sleep(0.02)
        return asked.sorted()

    server.reply = reply
    process = start_muddypoint("nightly", config)
    while not list(store.glob("cache/*/*.json")):
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)
    process.kill()
    process.communicate()
    assert run("nightly", config).exit_code == 0
    assert sum("(C1)" in asked.message for asked in server.asked) == 1


def test_a_wrong_key_stops_the_run(server, config, store):
    server.greet = lambda asked: (401, {}, {})
    result = run("nightly", config)
    assert (result.exit_code, last_record(store)["status"]) == (1, "failed")
    assert "needs a key in MUDDYPOINT_LLM_KEY" in result.output
    assert not server.asked


def test_forget_purges_the_replies_and_needs_no_server(server, config, store, monkeypatch):
    assert run("nightly", config).exit_code == 0
    assert list(store.glob("cache/*/*.json"))
    monkeypatch.setenv("MUDDYPOINT_LLM_KEY", "a revoked key")
    server.greet = lambda asked: (401, {}, {})
    assert "Removed 3 responses" in run("forget", config, "--student", "student0").output
    assert not list(store.glob("cache/*/*.json"))
    assert not any("base case" in row["text"] for row in rows(store, "responses"))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('llm_url = "http://llm.example.edu/v1"', "courses.cs101: plain http"),
        ('llm_context = "8k"', "llm_context must be a valid integer"),
        ('llm_urll = "x"', "llm_urll is not a known key"),
    ],
)
def test_a_wrong_key_of_a_course_is_named(config, line, message):
    config.write_text(config.read_text() + line)
    result = run("nightly", config)
    assert result.exit_code == 2
    assert message in result.output


def test_a_misspelt_course_that_is_kept_from_the_model_stops_the_run(server, config):
    config.write_text(
        f'system = "llm"\nllm_model = "m"\n{config.read_text()}[courses."LAWS 5"]\nsystem = "default"'
    )
    assert "but the course is 'LAW 5'" in run("nightly", config).output
    assert not server.asked


def test_a_url_without_the_system_is_refused(server, export, store):
    result = run("summarize", export, "--out", store, *server.flags[2:])
    assert "--llm-url needs --system llm" in result.output


def test_evaluate_scores_the_model_and_keeps_its_replies(server, tmp_path):
    def reply(asked):
        numbers = [*asked.texts]
        return {"issues": [{"label": "", "answers": numbers[:2]}], "other": numbers[2:]}

    server.reply = reply
    course = json.loads((CORPUS / "annotations.jsonl").read_text().splitlines()[0])["course"]
    command = "evaluate", CORPUS, "--course", course, "--out", tmp_path / "scores", *server.flags
    result = run(*command)
    assert result.exit_code == 0, result.output
    scores = rows(tmp_path / "scores", "scores.parquet")
    assert {(row["system"], row["experiment"]) for row in scores} >= {("llm", "rouge"), ("llm", "coverage")}
    assert all(row["value"] > 0 for row in scores if row["experiment"] == "coverage")
    paid = len(server.asked)
    assert run(*command).exit_code == 0
    assert len(server.asked) == paid


def test_a_server_that_has_answered_before_and_is_down_stops_no_course(config, export, server, store):
    assert run("nightly", config).exit_code == 0
    server.shutdown()
    server.server_close()
    _connect.cache_clear()  # As in the next night's process.
    export.write_text(export.read_text().replace("(C2)", "(C3)").replace("LAW 5,1", "LAW 5,2"))
    assert run("nightly", config).exit_code == 3
    assert systems(store) == {("CS 101", "1"): "llm", ("CS 101", "2"): "default", ("LAW 5", "2"): "default"}
    assert [row["lecture"] for row in rows(store, "failures")] == ["2"]
    result = run(
        "summarize", export, "--out", store, "--system", "llm", "--llm-url", server.url, "--llm-model", "m"
    )
    assert result.exit_code == 1 and "cannot be reached" in result.stderr
    assert all(row["phrase"] in result.stdout for row in rows(store, "summaries"))
