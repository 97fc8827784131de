"""The system "llm" on two Dask worker processes, which alone have the key."""

import logging

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from muddypoint.cli.main import cli

pytestmark = pytest.mark.server
distributed = pytest.importorskip("distributed")

KEY = "sk-a-secret-key"


def test_workers_use_their_own_key_and_show_it_to_nobody(server, answers, write_csv, tmp_path, capfd):
    rows = [("CS", n, f"s{s}", f"{text} ({n})") for n in range(6) for s, text in enumerate(answers)]
    store, local = tmp_path / "store", {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    workers = {"n_workers": 2, "threads_per_worker": 1, "env": {"MUDDYPOINT_LLM_KEY": KEY}}
    with distributed.LocalCluster(**workers, **local, silence_logs=logging.INFO) as cluster:
        words = ["summarize", str(write_csv(tmp_path / "in.csv", rows)), "--out", str(store), *server.flags]
        words += ["--runner=DaskRunner", f"--dask_client_address={cluster.scheduler_address}"]
        server.greet = lambda asked: (401, {}, {})
        refused = CliRunner().invoke(cli, words, catch_exceptions=False)
        assert (refused.exit_code, server.asked) == (1, [])
        assert "on a worker: the server at" in refused.output and "refused the key" in refused.output

        server.greet = lambda asked: "{}"
        result = CliRunner().invoke(cli, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert [asked.headers["authorization"] for asked in server.asked] == [f"Bearer {KEY}"] * 6
    assert pq.read_table(store / "groups")["system"].to_pylist() == ["llm"] * 6
    assert sorted(pq.read_table(store / "summaries")["supporters"].to_pylist()) == [4] * 6 + [6] * 6

    logs = "".join(capfd.readouterr())
    assert "SetupError" in logs and "base case" not in logs
    assert KEY not in logs + refused.output + result.output
    assert not any(KEY.encode() in path.read_bytes() for path in store.rglob("*") if path.is_file())
