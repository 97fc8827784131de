import hmac
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer, key_path


@pytest.fixture
def no_key(tmp_path, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("the configuration folder cannot be moved on Windows")
    monkeypatch.delenv("MUDDYPOINT_KEY", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


def test_a_pseudonym_depends_on_key_course_and_id_alone():
    student = Pseudonymizer("one").student
    assert student("CS1", " Ann@Example.edu ") == student("CS1", "ann@example.edu")
    others = [student("CS2", "ann"), student("CS", "1ann"), Pseudonymizer("two").student("CS1", "ann")]
    assert student("CS1", "ann") not in others


def test_it_pickles_and_hides_its_key():
    original = Pseudonymizer("hunter2")
    assert pickle.loads(pickle.dumps(original)).student("c", "ann") == original.student("c", "ann")
    assert repr(original) == f"Pseudonymizer(fingerprint='{original.fingerprint}')"


def test_racing_first_runs_share_one_private_key(no_key):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: Pseudonymizer.load().fingerprint, range(16)))) == 1
    assert list(key_path().parent.iterdir()) == [key_path()]
    assert key_path().stat().st_mode & 0o777 == 0o600


def test_the_variable_wins_and_can_carry_the_files_key(no_key, monkeypatch):
    stored = Pseudonymizer.load().fingerprint
    monkeypatch.setenv("MUDDYPOINT_KEY", "another")
    assert Pseudonymizer.load().fingerprint != stored
    monkeypatch.setenv("MUDDYPOINT_KEY", key_path().read_text())
    assert Pseudonymizer.load().fingerprint == stored


def test_an_emptied_key_file_is_not_replaced(no_key):
    Pseudonymizer.load()
    key_path().write_text("")
    with pytest.raises(MuddypointError, match="is empty"):
        Pseudonymizer.load()


def test_a_pseudonym_is_an_hmac_of_the_course_and_the_id():
    key = hmac.digest(b"k", b"student", "sha256")
    expected = hmac.digest(key, "Écologie".encode() + b"\xffann lee", "sha256").hex()[:20]
    assert Pseudonymizer("k").student("Écologie", " Ann  Lee") == expected
