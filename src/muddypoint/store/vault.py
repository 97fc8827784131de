"""What the store must know but not show: where its inputs are, and which pseudonyms are one person."""

import hashlib
import hmac
from collections.abc import Iterable

from muddypoint.pseudonyms import Pseudonymizer

# The first letter of an identity's token. Different people may share a name, or a small number.
ID, NAME, NUMBER = "i", "n", "s"
_SHORTEST_ID = 4


class Vault:
    """Keyed digests, and encryption that always gives the same bytes for the same text."""

    def __init__(self, key: Pseudonymizer) -> None:
        self.key = key

    def digest(self, content: bytes) -> str:
        return hmac.digest(self.key.store_secret, content, "sha256")[:16].hex()

    def mark(self, text: str) -> str:
        """A short digest, by which a text is known again without being kept."""
        return hashlib.blake2b(text.encode(), key=self.key.store_secret, digest_size=8).hexdigest()

    def seal(self, text: str, context: str) -> bytes:
        """The same text in another context gives unrelated bytes."""
        from cryptography.hazmat.primitives.ciphers.aead import AESSIV

        content = text.encode(errors="surrogateescape")
        return AESSIV(self.key.store_secret).encrypt(content, [context.encode()])

    def unseal(self, sealed: bytes, context: str) -> str:
        """Empty unless it was sealed with this key and context."""
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESSIV

        try:
            content = AESSIV(self.key.store_secret).decrypt(sealed, [context.encode()])
        except InvalidTag:
            return ""
        return content.decode(errors="surrogateescape")

    def seal_identities(self, student: str, tokens: Iterable[str]) -> bytes:
        """Sealed with the student's pseudonym, so that nobody without the key can link two courses."""
        listed = " ".join(sorted(tokens))
        return self.seal(listed, student) if listed else b""

    def identities(self, student: str, sealed: bytes) -> frozenset[str]:
        return frozenset(self.unseal(sealed, student).split() if sealed else ())

    def for_reading(self) -> Pseudonymizer:
        """The key to read with. It gives `report.identities` a token for each of an identity's `spellings`.

        They are joined by spaces, as sealed tokens are, and each starts with ID, NAME or NUMBER.
        """
        return _KindPrefixing(self.key)


class _KindPrefixing(Pseudonymizer):
    def __init__(self, key: Pseudonymizer) -> None:
        vars(self).update(vars(key))

    def student(self, course: str, identity: str) -> str:
        pseudonym = super().student
        if course:
            return pseudonym(course, identity)
        return " ".join(_kind(one) + pseudonym("", one) for one in spellings(identity))


def spellings(identity: str) -> list[str]:
    """An id, and what is left of it once a spreadsheet has dropped its leading zeros."""
    given, short = identity.strip(), identity.strip().lstrip("0")
    return [given, short] if short != given and short.isdigit() and len(short) >= _SHORTEST_ID else [given]


def _kind(identity: str) -> str:
    if "@" not in identity and not any(map(str.isdigit, identity)):
        return NAME
    return NUMBER if len(identity) < _SHORTEST_ID else ID
