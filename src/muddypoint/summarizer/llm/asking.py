"""One group's requests: each is paid for once, and counted."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field

from muddypoint.records import Usage
from muddypoint.summarizer.interface import Files
from muddypoint.summarizer.llm.prompts import Request
from muddypoint.summarizer.llm.server import Server, Unavailable, Unreachable


@dataclass(frozen=True, slots=True)
class ReplyCache:
    """A file per reply, written as it arrives, so that a run that is killed loses none."""

    files: Files
    folder: str

    def name(self, model: str, request: Request) -> str:
        asked = json.dumps([model, request.instructions, request.message, request.schema])
        return f"{self.folder}/{hashlib.sha256(asked.encode()).hexdigest()[:32]}.json"


@dataclass(slots=True)
class Asker:
    server: Server
    model: str
    cache: ReplyCache | None
    usages: list[Usage] = field(default_factory=list)

    def ask(self, request: Request) -> str:
        if self.cache and (kept := self.cache.files.read_bytes(self.cache.name(self.model, request))):
            with suppress(ValueError):
                return str(json.loads(kept))
        self.usages.append(self._greet())
        reply = self.server.ask(request)
        self.usages.append(reply.usage)
        if self.cache:
            self.cache.files.write_bytes(
                self.cache.name(self.model, request), json.dumps(reply.text).encode()
            )
        return reply.text

    def discard(self, requests: list[Request]) -> None:
        """Let the next run ask these again."""
        if self.cache:
            for name in {self.cache.name(self.model, request) for request in requests}:
                self.cache.files.delete(name)

    def _greet(self) -> Usage:
        """Check the server. If its address has worked for this store before, it is down, and not mistyped."""
        if not self.cache:
            return self.server.greet()
        files = self.cache.files
        mark = f"state/servers/{hashlib.sha256(self.server.url.encode()).hexdigest()}"
        has_answered = files.read_bytes(mark) is not None
        try:
            usage = self.server.greet()
        except Unreachable:
            if not has_answered:
                raise
            raise Unavailable(f"the language model at {self.server.url} cannot be reached") from None
        if not has_answered:
            files.write_bytes(mark, b"answered")
        return usage
