import csv
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import settings

from muddypoint.records import Bullet, Mention, Summary

# Set on import, so that no test or child process ever reads or creates the user's own key.
os.environ["MUDDYPOINT_KEY"] = "a key for tests"

# A shell's background jobs ignore Ctrl-C, and the commands that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def write_csv():
    """Write rows of (course, lecture, student, response) under one prompt."""

    def write(path, rows):
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["course", "lecture", "student_id", "response", "prompt"])
            writer.writerows([*row, "What was confusing?"] for row in rows)
        return path

    return write


@pytest.fixture(scope="session")
def read_tables():
    """The four tables of results as lists of dicts, less any `without` columns."""

    def read(store, without=()):
        names = ("summaries", "mentions", "responses", "groups")
        rows = {name: pq.read_table(store / name).to_pylist() for name in names}
        return {n: [{k: v for k, v in row.items() if k not in without} for row in rows[n]] for n in names}

    return read


@pytest.fixture(scope="session")
def file_stamps():
    """What differs once any table file has been added, removed or rewritten."""

    def stamps(store):
        paths = [*store.rglob("*.parquet"), store / "muddypoint.json"]
        return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}

    return stamps


@pytest.fixture(scope="session")
def start_muddypoint():
    """Start the command as a process of its own."""

    def start(*words, **options):
        command = [sys.executable, "-m", "muddypoint", *map(str, words)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)

    return start


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    flags = ["--no-first-run", *(f"--disable-{feature}" for feature in quiet)]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def open_page(chromium):
    """Any error in a script, blocked content, or request to another site fails the test."""
    pages, problems = [], []

    def open_url(url, width=1280, **options):
        page = chromium.new_page(viewport={"width": width, "height": 800}, **options)
        pages.append(page)
        site = url if url.startswith("file:") else "/".join(url.split("/")[:3])
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(site) or problems.append(sent.url))
        page.goto(url)
        return page

    yield open_url
    for page in pages:
        page.close()
    assert not problems


@pytest.fixture(scope="session")
def axe_findings():
    """What axe-core finds wrong with a page. .ci/steps/browser.sh sets AXE_CORE to its path."""

    def findings(page):
        page.evaluate(Path(os.environ["AXE_CORE"]).read_text())
        # Without preload, axe does not try to fetch style sheets.
        violations = page.evaluate("axe.run({preload: false}).then(result => result.violations)")
        return [(one["id"], one["nodes"][0]["html"], one["nodes"][0]["failureSummary"]) for one in violations]

    return findings


class FirstAnswerSystem:
    """Stands in for the summarizer where only the store is tested: one bullet, of the first answer."""

    def keeping_in(self, files, folder):
        return self

    def summarize(self, group):
        first = group.responses[0]
        mention = Mention(first.response_id, first.student, 0, len(first.text), first.text)
        return Summary(group, (Bullet(1, first.text, (mention,)),), frozenset(), "first", "none")


@pytest.fixture
def without_beam(monkeypatch):
    """The commands with their own store code, but without Beam, pages or waiting for the disk."""
    from muddypoint import updating

    monkeypatch.setattr(updating.report, "refresh", lambda store, courses: None)
    monkeypatch.setattr(updating.report, "INDEX", None)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    for module in ("nightly", "summarize"):
        monkeypatch.setattr(f"muddypoint.pipelines.{module}.on_beam", lambda s, _=(): updating.in_process(s))


@pytest.fixture
def quick(without_beam, monkeypatch):
    """Without a model too."""
    monkeypatch.setattr("muddypoint.updating.prepare", lambda settings: "none")
    monkeypatch.setattr("muddypoint.updating.load_system", lambda settings: FirstAnswerSystem())
