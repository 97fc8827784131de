import os
from pathlib import Path

import fsspec
import pytest

from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, find_files, read_file, source_name

INPUTS = ["a.csv", "b [1].CSV", "sub/c.jsonl"]
OTHERS = [".a.csv", "~$a.csv", "notes.md", ".git/d.csv", "out/muddypoint.json", "out/responses/e.parquet"]


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    for name in INPUTS + OTHERS:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("response\nlimits\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def read_texts(path):
    return [response.text for response in read_file(path, ReadOptions(), Pseudonymizer("k")).responses]


@pytest.mark.parametrize("given", [".", "*", "**/*", "**"])
def test_hidden_files_and_stores_are_skipped(inbox, given):
    assert find_files([given]) == [str(inbox / name) for name in INPUTS]


def test_a_pattern_with_a_suffix_takes_that_suffix(inbox):
    assert find_files("*.md") == [str(inbox / "notes.md")]


def test_brackets_in_a_name_are_not_a_pattern(inbox):
    [path] = find_files([Path("b [1].CSV")])
    assert read_texts(path) == ["limits"]


@pytest.mark.parametrize("given", ["missing.csv", "*.tsv", "out", "**/*.parquet", "nowhere://a.csv"])
def test_an_input_without_files_is_named(inbox, given):
    with pytest.raises(MuddypointError) as raised:
        find_files(["a.csv", given])
    assert str(raised.value).startswith(f"{given}: ")


def test_one_file_has_one_source(inbox):
    (inbox / "link.csv").symlink_to("a.csv")
    spellings = ["a.csv", "sub/../a.csv", inbox / "a.csv", f"file://{inbox}/a.csv", "link.csv"]
    assert {source_name(spelling) for spelling in spellings} == {str(inbox.resolve() / "a.csv")}
    assert len(find_files(spellings)) == 1


def test_a_name_that_is_not_utf8(inbox):
    name = os.fsdecode(b"caf\xe9.csv")
    Path(name).write_text("response\nlimits\n")
    assert read_texts(find_files(name)[0]) == ["limits"]


def test_sources_differ_but_hold_no_secrets():
    one, other = (source_name(f"https://ann:hunter2@example.edu/a.csv?token=secret{n}") for n in (1, 2))
    assert one != other
    assert one.startswith("https://example.edu/a.csv?") and "secret" not in one


def test_urls():
    fsspec.filesystem("memory").pipe({f"/find-files/{name}": b"text\nlimits\n" for name in INPUTS + OTHERS})
    found = find_files(["memory://find-files", "memory://find-files/*.csv", "memory://find-files/a.csv"])
    assert [path.partition("find-files/")[2] for path in found] == INPUTS
    assert read_texts(found[1]) == ["limits"]


def test_an_unknown_scheme_is_named_as_the_cause():
    with pytest.raises(MuddypointError, match="unknown URL scheme"):
        find_files("nonesuch://bucket/a.csv")


def test_containers_are_different_sources():
    assert source_name("abfs://one@account/a.csv") != source_name("abfs://two@account/a.csv")
    assert source_name("sftp://ann:hunter2@host/a.csv") == "sftp://ann@host/a.csv"
