"""A client of the OpenAI-compatible chat API that contacts one address alone."""

import time
from typing import Any, NamedTuple

import httpx2
import openai
import pydantic

from muddypoint.records import Usage
from muddypoint.summarizer.llm.prompts import Request

_RETRIES = 3
_CONNECT_SECONDS = 10
_LARGEST_REPLY = 4_000_000
_HEADERS = {
    *("host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"),
    "x-stainless-raw-response",  # The library's note to itself that we read the body.
}


class Dialect(NamedTuple):
    """Some servers lack schemas, and some reasoning models refuse a temperature."""

    response_format: str | None
    has_temperature: bool


BEST_DIALECT_FIRST = [
    Dialect(form, temperature)
    for form in ("json_schema", "json_object", None)
    for temperature in (True, False)
]


class Reply(NamedTuple):
    text: str
    usage: Usage


class NotAChatReply(Exception):
    pass


class _Message(pydantic.BaseModel):
    content: str | None = None


class _Choice(pydantic.BaseModel):
    message: _Message


class _Tokens(pydantic.BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(pydantic.BaseModel):
    choices: list[_Choice]
    usage: _Tokens | None = None


class Client:
    """The library retries time-outs, lost connections and busy servers, and waits as Retry-After says."""

    def __init__(self, url: str, model: str, key: str, seconds: float) -> None:
        self._model, self._key, self._seconds = model, key, seconds
        # A proxy from the environment could read plain http, and a redirect could lead anywhere.
        http = httpx2.Client(
            follow_redirects=False,
            trust_env=url.lower().startswith("https:"),
            event_hooks={"request": [self._set_headers]},
        )
        timeout = httpx2.Timeout(seconds, connect=_CONNECT_SECONDS)
        self._api = openai.OpenAI(
            base_url=url, api_key="unused", http_client=http, timeout=timeout, max_retries=_RETRIES
        )

    def chat(self, request: Request, dialect: Dialect) -> Reply:
        try:
            completion = _Completion.model_validate_json(self._receive(self._parameters(request, dialect)))
        except pydantic.ValidationError:
            raise NotAChatReply from None
        text = completion.choices[0].message.content if completion.choices else ""
        tokens = completion.usage or _Tokens()
        return Reply(text or "", Usage(1, tokens.prompt_tokens or 0, tokens.completion_tokens or 0))

    def models(self) -> list[str]:
        """Empty if the server does not list them. Raises ConnectionError if there is no server."""
        api = self._api.with_options(max_retries=0, timeout=_CONNECT_SECONDS)
        try:
            listing = api.models.with_raw_response.list().http_response.json()
            return [str(model["id"]) for model in listing["data"]]
        except (openai.APIError, ValueError, LookupError, TypeError) as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise ConnectionError(str(error.__cause__)) from None
            return []

    def _receive(self, parameters: dict[str, Any]) -> bytearray:
        """The library's time-out starts again with every byte, and it would read a reply of any size."""
        with self._api.chat.completions.with_streaming_response.create(**parameters) as response:
            body, deadline = bytearray(), time.monotonic() + self._seconds
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > _LARGEST_REPLY:
                    raise NotAChatReply
            return body

    def _parameters(self, request: Request, dialect: Dialect) -> dict[str, Any]:
        """There is no limit on tokens, since a reasoning model would spend it before it began to reply."""
        turns = {"system": request.instructions, "user": request.message}
        messages = [{"role": role, "content": text} for role, text in turns.items()]
        parameters: dict[str, Any] = {"model": self._model, "messages": messages}
        if dialect.has_temperature:
            parameters["temperature"] = 0
        if form := dialect.response_format:
            parameters["response_format"] = {"type": form}
        if form == "json_schema":
            parameters["response_format"][form] = {"name": "issues", "strict": True, "schema": request.schema}
        return parameters

    def _set_headers(self, request: httpx2.Request) -> None:
        """The library adds headers from OPENAI_ variables, which are meant for another service."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"
