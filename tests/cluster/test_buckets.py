"""s3:// and gs:// as file systems."""

import os
import pickle

import pytest
import requests

from muddypoint.config import Config
from muddypoint.errors import MuddypointError
from muddypoint.reading import find_files
from muddypoint.reading.buckets import retrying
from muddypoint.reading.files import read_bytes
from muddypoint.reading.filesystems import filesystem_for
from muddypoint.store.folder import Store
from muddypoint.store.inbox import list_inputs
from muddypoint.store.opening import open_store

ODD_NAMES = ["Été 2026/week 1.csv", "a#b?c.csv", "100%25 [final].csv", "x+y&z=1.csv"]


@pytest.mark.parametrize("url", ["s3://university/out", "gs://university/out"])
def test_missing_credentials_are_named_before_any_request(url, monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "GOOGLE_BEARER_TOKEN"):
        monkeypatch.delenv(name)
    with pytest.raises(MuddypointError, match=r"no credentials for .*MUDDYPOINT_MACHINE_CREDENTIALS=1"):
        Store(url).key_fingerprint()


@pytest.mark.parametrize("url", ["s3://", "s3:///out", "s3://id:hunter2@university/out"])
def test_a_url_without_a_plain_bucket_is_refused_and_not_quoted(url):
    with pytest.raises(MuddypointError, match="s3://bucket/path") as refusal:
        filesystem_for(url)
    assert "hunter2" not in str(refusal.value)


def test_a_pickled_store_holds_no_credentials():
    pickled = pickle.dumps(Store("s3://university/out/"))
    assert b"dummy" not in pickled
    assert str(pickle.loads(pickled)) == "s3://university/out"


def test_a_store_that_cannot_be_locked_is_refused(tmp_path):
    with pytest.raises(MuddypointError, match="no other can be locked"):
        Store(f"simplecache::file://{tmp_path}")


@pytest.mark.server
def test_odd_names_are_listed_and_read_as_they_are(place):
    fs, root = filesystem_for(place)
    for name in ODD_NAMES:
        fs.pipe_file(f"{root}/{name}", name.encode())
    assert {url: read_bytes(url) for url in find_files(place)} == {
        f"{place}/{name}": name.encode() for name in ODD_NAMES
    }
    assert find_files(f"{place}/*/*.csv") == [f"{place}/{ODD_NAMES[0]}"]
    assert fs.isdir(root) and not fs.exists(f"{root}/Ét")
    with pytest.raises(MuddypointError, match="no such file"):
        find_files(f"{place}/nothing")


@pytest.mark.server
def test_a_listing_longer_than_a_page_is_whole(s3):
    fs, root = filesystem_for(f"{s3}/many")
    names = [f"{root}/{number:04}.csv" for number in range(1010)]
    for name in names:
        fs.pipe_file(name, b"")
    assert fs.ls(root, detail=False) == names


@pytest.mark.server
def test_a_stores_own_files_are_written_listed_and_deleted(place):
    with open_store(place, "key") as store:
        for content in (b"old", b"new"):
            store.write_bytes("report/a/b.html", content)
        assert (store.names("report"), store.read_bytes("report/a/b.html")) == (["report/a/b.html"], b"new")
        for _ in range(2):
            store.delete("report/a/b.html")
        assert (store.names("report"), store.read_bytes("report/a/b.html")) == ([], None)


@pytest.mark.server
def test_a_folder_with_other_objects_is_left_alone(place):
    fs, root = filesystem_for(place)
    fs.pipe_file(f"{root}/thesis.txt", b"mine")
    with pytest.raises(MuddypointError, match="not a muddypoint store"), open_store(place, "key"):
        pass
    assert fs.find(root) == [f"{root}/thesis.txt"]


@pytest.mark.server
def test_a_folder_made_in_a_web_console_is_empty(gs):
    requests.put(f"{os.environ['GOOGLE_BASE_URL']}/university/made/", b"").raise_for_status()
    fs, root = filesystem_for(f"{gs}/made")
    assert fs.isdir(root) and fs.ls(root) == []
    with open_store(f"{gs}/made", "key") as store:
        assert store.key_fingerprint() == "key"


@pytest.mark.server
def test_a_wrong_secret_is_not_taken_for_a_missing_file(s3, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    with pytest.raises(MuddypointError, match="refused the credentials"):
        find_files(f"{s3}/ready")


@pytest.mark.server
def test_a_missing_bucket_is_named(s3):
    with pytest.raises(MuddypointError, match="no such bucket"), open_store("s3://nonesuch/out", "key"):
        pass
    [problem] = list_inputs(Config(("s3://nonesuch/inbox",), "store")).problems
    assert "no such bucket" in problem


def test_a_server_that_is_down_is_not_taken_for_an_empty_store(monkeypatch, closed_endpoint):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{closed_endpoint}")
    monkeypatch.setattr(retrying, "RETRY_SECONDS", 0.1)
    with (
        pytest.raises(MuddypointError, match="cannot reach the server"),
        open_store("s3://university", "key"),
    ):
        pass
