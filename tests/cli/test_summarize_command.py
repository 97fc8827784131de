import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress

import pandas as pd
import pytest
from click.testing import CliRunner

from muddypoint.cli.main import COMMANDS, cli
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.store.opening import open_store

ROWS = [("stats", "1", name, "central limit theorem") for name in ("ann", "bo", "cy")]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def summarize(*words):
    return CliRunner().invoke(cli, ["summarize", *map(str, words), "--out", "out"], catch_exceptions=False)


def test_a_small_run_prints_bullets_and_no_noise(tmp_path, write_csv, start_muddypoint):
    write_csv(tmp_path / "a.csv", [*ROWS, ("stats", "1", "di", "too", "many", "cells")])
    process = start_muddypoint("summarize", "--runner", "DirectRunner", "a.csv", "--out", "out")
    printed, errors = process.communicate()
    assert (process.returncode, errors) == (0, "")
    assert "    3  central limit theorem\n" in printed
    assert "Read a.csv (prompts: 'What was confusing?'; student: column 'student_id'" in printed
    assert (tmp_path / printed.rpartition("Report: ")[2].strip()).is_file()
    assert "1 row rejected" in printed
    assert "a.csv, row 5" in printed


def test_a_large_run_shows_a_bar_and_a_tally(tmp_path, write_csv):
    write_csv(tmp_path / "a.csv", [("stats", n, "ann", "central limit theorem") for n in range(30)])
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "muddypoint", "summarize", "a.csv", "--out", "out"]
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        # Linux ends a terminal's output with an error.
        with os.fdopen(screen, "rb", buffering=0) as output, suppress(OSError):
            while chunk := output.read(4096):
                shown += chunk
        printed = process.stdout.read().decode()
    assert b"100%" in shown
    assert "30 responses in 1 file: 30 groups summarized" in printed
    assert "central limit" not in printed


def test_course_lecture_and_bullets_apply_to_a_file_of_answers_alone(tmp_path):
    (tmp_path / "a.csv").write_text("response\n" + "sample variance\nconfidence intervals\n" * 3)
    assert summarize("a.csv", "--course", "CS 101/A", "--lecture", "007", "--bullets", 1).exit_code == 0
    bullets = pd.read_parquet("out/summaries")
    assert bullets[["course", "lecture", "supporters"]].values.tolist() == [["CS 101/A", "007", 3]]


def test_a_file_is_stored_once_whether_named_or_found_in_its_folder(tmp_path):
    (tmp_path / "bio").mkdir()
    (tmp_path / "bio/osmosis.csv").write_text("response\nwater potential\n")
    assert [summarize(given).exit_code for given in ("bio/osmosis.csv", "bio")] == [0, 0]
    assert pd.read_parquet("out/responses")[["course", "lecture"]].values.tolist() == [["bio", "osmosis"]]


def test_an_option_mends_a_file_for_a_new_store(tmp_path):
    (tmp_path / "a.csv").write_text("Date,Muddiest point\n02/03/2026,limits\n09/03/2026,series\n")
    assert "--date-order" in summarize("a.csv").stderr
    (tmp_path / "a.toml").write_text('date_order = "dmy"\ncourse = "calc"\n')
    assert "calc / 2026-03-09 / Muddiest point" in summarize("a.csv", "--config", "a.toml").output


def test_students_text_cannot_drive_the_terminal(tmp_path, write_csv):
    text = "[bold]limit\x1b[2J\x9b theorem\u202e[/]"
    write_csv(tmp_path / "a.csv", [(text, "1", name, text) for name in ("ann", "bo")])
    result = CliRunner().invoke(cli, ["summarize", "a.csv", "--out", "out"], color=True)
    assert "[bold]limit" in result.output
    assert not any(code in result.output for code in ("\x1b[2J", "\x9b", "\u202e"))


def test_an_unusable_file_is_named_and_the_others_go_through(tmp_path, write_csv):
    write_csv(tmp_path / "a.csv", ROWS)
    (tmp_path / "b.csv").write_text("height,weight\n1,2\n")
    result = summarize("a.csv", "b.csv")
    assert result.exit_code == 1
    assert [line[:13] for line in result.stderr.splitlines()] == ["Error: b.csv:"]
    assert len(pd.read_parquet("out/responses")) == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.csv"], "missing.csv"),
        (["a.csv", "--bulets", "3"], "--bulets"),
        (["a.csv", "--model", "no-model"], "no-model"),
        (["a.csv", "--runner", "Nonesuch"], "Nonesuch"),
    ],
)
def test_a_run_that_cannot_start_says_why_and_leaves_no_store(tmp_path, write_csv, words, cause):
    write_csv(tmp_path / "a.csv", ROWS)
    result = summarize(*words)
    assert result.exit_code != 0
    [line] = [line for line in result.stderr.splitlines() if line.startswith("Error")]
    assert cause in line
    assert not (tmp_path / "out").exists()


def test_an_unexpected_failure_shows_no_student_text(tmp_path, write_csv):
    write_csv(tmp_path / "a.csv", ROWS)
    faulty = (
        "from muddypoint.reading import masking; from muddypoint.cli.main import main\n"
        "masking.mask = lambda text, _: {}[text]; main()"
    )
    command = [sys.executable, "-c", faulty, "summarize", "a.csv", "--out", "out"]
    result = subprocess.run(command, capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert (result.returncode, "KeyError" in line, "central" in line) == (1, True, False)


def test_runs_at_once_take_turns_and_ctrl_c_is_clean(tmp_path, write_csv, start_muddypoint):
    for name, row in zip("abc", ROWS, strict=True):
        write_csv(tmp_path / f"{name}.csv", [row])
    with open_store("out", Pseudonymizer.load().fingerprint):
        a, b, c = (start_muddypoint("summarize", f"{name}.csv", "--out", "out") for name in "abc")
        assert all("Waiting" in process.stderr.readline() for process in (a, b, c))
        c.send_signal(signal.SIGINT)
        assert (c.communicate()[1].strip(), c.returncode) == (
            "Stopped. Run the same command again to finish.",
            130,
        )
    assert [(process.communicate()[1], process.returncode) for process in (a, b)] == [("", 0), ("", 0)]
    assert pd.read_parquet("out/summaries").supporters.tolist() == [2]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_imports_nothing_heavy(command):
    words = [sys.executable, "-X", "importtime", "-m", "muddypoint", *command.split(), "--help"]
    result = subprocess.run(words, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "Usage: muddypoint" in result.stdout
    assert not imported & {"apache_beam", "numpy", "pyarrow", "pydantic", "rich", "fsspec"}
