"""Keyed pseudonyms: without the key, a class roster and the tables cannot be matched up."""

import hashlib
import hmac
import os
import secrets
import tempfile
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Self

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC

from muddypoint.errors import MuddypointError

KEY_VARIABLE = "MUDDYPOINT_KEY"
# 0xFF never occurs in UTF-8, so ("ab", "c") and ("a", "bc") differ.
_SEPARATOR = b"\xff"


class Pseudonymizer:
    """Stores hold what these methods return, so their output for a given key must never change."""

    def __init__(self, key: str | bytes) -> None:
        if not key:
            raise MuddypointError("the pseudonym key must not be empty")
        secret = key.encode(errors="surrogateescape") if isinstance(key, str) else key
        self._student_key = hmac.digest(secret, b"student", "sha256")
        self._response_key = hmac.digest(secret, b"response", "sha256")
        self.store_secret = hmac.digest(secret, b"store", "sha512")
        self.fingerprint = hmac.digest(secret, b"fingerprint", "sha256")[:8].hex()

    @classmethod
    def load(cls) -> Self:
        """Use $MUDDYPOINT_KEY, or else the user's key file, which is created on first use."""
        return cls(os.environ.get(KEY_VARIABLE, "").strip() or _stored_key(key_path()))

    def student(self, course: str, identity: str) -> str:
        """The same within a course however the id is cased or spaced, and unrelated across courses."""
        identity = " ".join(unicodedata.normalize("NFKC", identity).split()).casefold()
        digest = _course_hmac(self._student_key, course).copy()
        digest.update(identity.encode())
        return digest.finalize()[:10].hex()

    def responses(self, *columns: Iterable[str]) -> list[str]:
        """An id for each row of the columns."""
        # BLAKE2's keyed mode is a MAC too, at a third of HMAC's cost for each row.
        keyed, ids = hashlib.blake2b(key=self._response_key, digest_size=12), []
        encoded = (map(str.encode, column) for column in columns)
        for message in map(_SEPARATOR.join, zip(*encoded, strict=True)):
            digest = keyed.copy()
            digest.update(message)
            ids.append(digest.hexdigest())
        return ids

    def __repr__(self) -> str:
        return f"Pseudonymizer(fingerprint={self.fingerprint!r})"


@lru_cache(maxsize=1024)
def _course_hmac(key: bytes, course: str) -> HMAC:
    """Copying this for each student costs less than half of `hmac.digest`. It does not pickle."""
    digest = HMAC(key, SHA256())
    digest.update(unicodedata.normalize("NFC", course).encode() + _SEPARATOR)
    return digest


def key_path() -> Path:
    import platformdirs

    return platformdirs.user_config_path("muddypoint", appauthor=False) / "key"


def _stored_key(path: Path) -> bytes:
    try:
        if not path.exists():
            _create_key(path)
        key = path.read_bytes().strip()
    except OSError as error:
        raise MuddypointError(
            f"cannot keep a pseudonym key in {path} ({error.strerror}); set {KEY_VARIABLE} to a long secret"
        ) from error
    if not key:
        raise MuddypointError(f"the pseudonym key file {path} is empty; restore it or set {KEY_VARIABLE}")
    return key


def _create_key(path: Path) -> None:
    """Link a finished 0600 file into place, so that racing processes all read the winner's whole key."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=".key-") as draft:
        print(secrets.token_hex(32), file=draft, flush=True)
        os.fsync(draft.fileno())
        try:
            path.hardlink_to(draft.name)
        except FileExistsError:
            return
