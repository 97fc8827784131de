"""A real llama-server. Its model is too small to summarize well, so this shows the protocol and the guards.

.ci/steps/llm.sh puts llama-server on the PATH and the model's path in SMALL_GGUF.
"""

import json
import os
import socket
import subprocess
import time

import pyarrow.parquet as pq
import pytest
import requests
from click.testing import CliRunner

import muddypoint
from muddypoint.cli.main import cli
from muddypoint.records import Group, GroupKey, Response, Usage
from muddypoint.settings import Settings
from muddypoint.summarizer.llm import prompts
from muddypoint.summarizer.llm.passages import MaskedGroup, Passage
from muddypoint.summarizer.llm.server import Server

pytestmark = pytest.mark.server
KEY = "a-key-for-llama"
ANSWERS = ["recursion", "the base case of recursion", "pointers", "Nothing"]


@pytest.fixture(scope="module")
def llama():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = f"--alias small --host 127.0.0.1 --port {port} --ctx-size 2048 --parallel 1 --threads 1"
    command = ["llama-server", "--model", os.environ["SMALL_GGUF"], "--api-key", KEY, *flags.split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not is_ready(port):
                assert process.poll() is None
                time.sleep(0.2)
            yield {"llm_url": f"http://127.0.0.1:{port}/v1", "llm_model": "small", "llm_context": 2048}
        finally:
            process.kill()


def is_ready(port):
    try:
        return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
    except requests.RequestException:
        return False


def test_the_server_holds_the_model_to_each_schema(llama):
    key = GroupKey("", "", "What was confusing?")
    group = Group.of(key, (Response(*key, text, text, text) for text in ANSWERS[:3]))
    passages = MaskedGroup.of(group, set(), set()).passages
    server = Server(Settings("llm", **llama), KEY)
    assert server.greet().llm_requests == 1

    found = server.ask(prompts.find(key.prompt, passages, most=2))
    assert list(json.loads(found.text)) == ["issues", "nothing", "other"]
    assert found.usage.llm_input_tokens > 200
    assigned = json.loads(server.ask(prompts.assign(key.prompt, passages, {"Base cases": "recursion"})).text)
    assert {issue["label"] for issue in assigned["issues"]} <= {"Base cases"}

    too_long = [Passage(f"{n} " + "recursion " * 60, set()) for n in range(60)]
    assert server.ask(prompts.find(key.prompt, too_long, most=2)) == ("", Usage())


def test_a_weak_model_still_leaves_true_tables(llama, tmp_path, write_csv, monkeypatch):
    monkeypatch.setenv("MUDDYPOINT_LLM_KEY", KEY)
    write_csv(tmp_path / "in.csv", [("CS", "1", f"s{n}", text) for n, text in enumerate(ANSWERS)])
    keys = {"inputs": "in.csv", "store": "store", "system": "llm", **llama}
    (tmp_path / "config.toml").write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items()))
    result = CliRunner().invoke(cli, ["nightly", str(tmp_path / "config.toml")], catch_exceptions=False)
    print(result.output)

    tables = {
        n: pq.read_table(tmp_path / "store" / n).to_pylist() for n in ("groups", "summaries", "mentions")
    }
    record = json.loads(next((tmp_path / "store" / "runs").iterdir()).read_text())
    assert (result.exit_code, tables["groups"][0]["system"], len(record["failures"])) in [
        (0, "llm", 0),
        (3, "default", 1),
    ]
    assert record["llm_requests"] > 1
    assert record["llm_output_tokens"] > 0
    assert tables["summaries"]
    for bullet in tables["summaries"]:
        mentions = [row for row in tables["mentions"] if row["rank"] == bullet["rank"]]
        assert bullet["supporters"] == len({row["student"] for row in mentions})
        assert all(any(row["text"] in answer for answer in ANSWERS) for row in mentions)


@pytest.mark.parametrize(
    ("key", "model", "path", "message"),
    [
        ("wrong", "small", "/v1", "refused the key"),
        (KEY, "large", "/v1", "check llm_model.*it offers small"),
        (KEY, "small", "/wrong", "check llm_url"),
    ],
)
def test_a_wrong_setting_is_named(llama, monkeypatch, key, model, path, message):
    monkeypatch.setenv("MUDDYPOINT_LLM_KEY", key)
    with pytest.raises(muddypoint.MuddypointError, match=message):
        muddypoint.summarize(ANSWERS, system="llm", llm_url=llama["llm_url"][:-3] + path, llm_model=model)
