"""What a server's errors mean: stop the run, fail the group, or ask in another way."""

import email.utils
import re
import threading
import time

import httpx2
import openai

from muddypoint.errors import MuddypointError, SetupError
from muddypoint.records import Usage
from muddypoint.settings import Settings
from muddypoint.summarizer.llm.client import BEST_DIALECT_FIRST, Client, Dialect, NotAChatReply, Reply
from muddypoint.summarizer.llm.prompts import Request, greeting

# After this many requests in a row have run out of retries, the server is left alone for a while.
_FAILURES_IN_A_ROW = 3
_PAUSE_SECONDS = 120
# After time-outs, the pause is this many times their length, so that a server that hangs costs little.
_PAUSE_FACTOR = 5
# A connection that is refused at once may be tried for every group. One that takes this long may not.
_SLOW_SECONDS = 1
_BAD_REQUEST = (400, 413, 422)
_LONGEST_MESSAGE = 300


class Unavailable(MuddypointError):
    """The model gave nothing usable this time, and may do better later."""


class Unreachable(SetupError):
    """Nothing listens at the address: it is wrong, or the server is down."""


class Server:
    """Shared between threads. A server's error can quote the request, so only a greeting's is ever shown."""

    def __init__(self, settings: Settings, key: str) -> None:
        if not (key.isascii() and key.isprintable()):
            raise SetupError(f"{settings.llm_key_variable} must hold the key alone, on one line")
        self._settings, self._key, self._model = settings, key, str(settings.llm_model)
        self.url = str(settings.llm_url).rstrip("/").removesuffix("/chat/completions")
        self._client = Client(self.url, self._model, key, settings.llm_timeout)
        self._slots = threading.BoundedSemaphore(settings.llm_concurrency)
        self._greeting = threading.Lock()
        self._dialect: Dialect | None = None
        self._failures, self._paused_until, self._last_failure = 0, 0.0, ""

    def greet(self) -> Usage:
        """Check the address, key and model once, before any answer is sent."""
        with self._greeting:
            if self._dialect:
                return Usage()
            self._raise_if_paused()
            offered = self._listed_models()
            for dialect in BEST_DIALECT_FIRST:
                try:
                    reply = self._chat(greeting(), dialect)
                except NotAChatReply:
                    raise self._wrong_url("does not answer as a chat API") from None
                except openai.APIStatusError as error:
                    refusal = self._refusal(error, offered)
                    if error.status_code not in _BAD_REQUEST:
                        break
                else:
                    self._dialect = dialect
                    return reply.usage
            raise refusal

    def ask(self, request: Request) -> Reply:
        """Call `greet` first. The reply is empty if the server refused this request, as for its length."""
        assert self._dialect
        try:
            return self._chat(request, self._dialect)
        except NotAChatReply:
            raise self._failed("sent something other than a chat reply") from None
        except openai.APIStatusError as error:
            if error.status_code == 401:
                raise self._refusal(error, []) from None
            if error.status_code in _BAD_REQUEST or _is_too_long(error):
                return Reply("", Usage())
            raise self._failed(f"answered with status {error.status_code}") from None

    def _listed_models(self) -> list[str]:
        started = time.monotonic()
        try:
            offered = self._client.models()
        except ConnectionError as error:
            what = f"cannot be reached ({self._safe_to_show(error)})"
            if (took := time.monotonic() - started) > _SLOW_SECONDS:
                self._failed(what, took)
            raise Unreachable(str(self._wrong_url(what))) from None
        # A server with one model may answer to any name, and the pages would then name the wrong one.
        if len(offered) == 1 and self._model not in (offered[0], offered[0].removesuffix(":latest")):
            raise self._wrong_model(offered, "has no such model")
        return offered

    def _chat(self, request: Request, dialect: Dialect) -> Reply:
        """Raises Unavailable if the server is busy or away. Any other error is left to the caller."""
        with self._slots:
            self._raise_if_paused()
            started = time.monotonic()
            try:
                reply = self._client.chat(request, dialect)
            except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
                what = f"gave no reply within llm_timeout, {self._settings.llm_timeout:g} s"
                raise self._failed(what, took=time.monotonic() - started) from None
            except (openai.APIConnectionError, httpx2.HTTPError):
                raise self._failed("could not be reached, or broke the connection") from None
            except openai.APIStatusError as error:
                if _is_too_long(error) or not (
                    error.status_code in (408, 409, 429) or error.status_code >= 500
                ):
                    raise
                self._pause(_retry_after(error))
                raise self._failed(f"answered with status {error.status_code}") from None
        self._failures = 0
        return reply

    def _raise_if_paused(self) -> None:
        if time.monotonic() < self._paused_until:
            raise Unavailable(self._last_failure)

    def _pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _failed(self, what: str, took: float = 0) -> Unavailable:
        self._failures += 1
        self._last_failure = f"the language model at {self.url} {what}"
        if self._failures >= _FAILURES_IN_A_ROW:
            self._pause(max(_PAUSE_SECONDS, _PAUSE_FACTOR * took))
        return Unavailable(self._last_failure)

    def _refusal(self, error: openai.APIStatusError, offered: list[str]) -> SetupError:
        status, variable = error.status_code, self._settings.llm_key_variable
        if status in (401, 403):
            what = f"refused the key in {variable}" if self._key else f"needs a key in {variable}"
            return SetupError(f"the server at {self.url} {what} for {self._model!r} (status {status})")
        said = self._safe_to_show(error.body.get("message", "") if isinstance(error.body, dict) else "")
        what = f"answered with status {status}" + (f": {said}" if said else "")
        if "model" in said.lower() or (offered and self._model not in offered):
            return self._wrong_model(offered, what)
        return self._wrong_url(what)

    def _wrong_model(self, offered: list[str], what: str) -> SetupError:
        known = f"; it offers {self._safe_to_show(', '.join(offered))}" if offered else ""
        return SetupError(f"check llm_model, {self._model!r}: the server at {self.url} {what}{known}")

    def _wrong_url(self, what: str) -> SetupError:
        hint = "" if self.url.endswith("/v1") else "; most such addresses end in /v1"
        return SetupError(f"check llm_url: the server at {self.url} {what}{hint}")

    def _safe_to_show(self, said: object) -> str:
        text = str(said).replace(self._key, "[key]") if self._key else str(said)
        return "".join(filter(str.isprintable, text))[:_LONGEST_MESSAGE]


def _is_too_long(error: openai.APIStatusError) -> bool:
    """Some versions of llama-server give it the status 500."""
    return error.type == "exceed_context_size_error"


def _retry_after(error: openai.APIStatusError) -> float:
    """The library waits up to two minutes, and gives up at once on a longer Retry-After."""
    value = error.response.headers.get("retry-after", "0")
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
        return float(value)
    date = email.utils.parsedate_tz(value)
    return email.utils.mktime_tz(date) - time.time() if date else 0
