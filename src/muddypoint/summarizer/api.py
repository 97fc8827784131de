"""Summarizing one group in Python, without Beam."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from muddypoint.errors import MuddypointError
from muddypoint.records import ANONYMOUS, MAX_ANSWER_CHARACTERS, NOBODY, Group, GroupKey, Response, Summary
from muddypoint.settings import Settings
from muddypoint.summarizer.systems import load_system

Answer = str | Mapping[str, Any] | Response | None

_TEXT_KEYS = ("response", "text", "answer")
_STUDENT_KEYS = ("student", "student_id", "email", "username")


def summarize(
    answers: Iterable[Answer],
    *,
    prompt: str = "",
    bullets: int = 5,
    system: str = "default",
    model: str | os.PathLike[str] | None = None,
    encoder: str | os.PathLike[str] | None = None,
    **llm_settings: Any,
) -> Summary:
    """Summarize the answers to one prompt of one lecture.

    An answer is a string, a Response, or a dict with `response` (or `text`) and perhaps `student`, `course`,
    `lecture` and `prompt`. Without a student, each answer is one. Blank answers are skipped. Nothing is
    stored, so students keep their ids (in lower case), and a `response_id` is the answer's position.

    With `system="llm"`, give `llm_url`, `llm_model` and any other `llm_` field of Settings. If the model
    fails, the result is a `Failed` with the embedded summarizer's bullets.
    """
    if (
        isinstance(answers, str | bytes | Mapping)
        or hasattr(answers, "columns")
        or not isinstance(answers, Iterable)
    ):
        raise MuddypointError(
            f"answers must be a list of strings or dicts; got one {type(answers).__name__}. "
            "For a DataFrame, pass a column or frame.to_dict('records')"
        )
    settings = Settings(system, _path(model), _path(encoder), bullets, **llm_settings)
    responses = [r for position, answer in enumerate(answers) if (r := _response(answer, position, prompt))]
    keys = {response.key for response in responses} or {GroupKey("", "", prompt)}
    if len(keys) > 1:
        raise MuddypointError(
            f"answers must share one course, lecture and prompt; got {len(keys)} groups. "
            "Call summarize for each, or use `muddypoint summarize`"
        )
    return load_system(settings).summarize(Group.of(keys.pop(), responses))


def _path(path: str | os.PathLike[str] | None) -> str | None:
    return None if path is None else os.fspath(path)


def _response(answer: Answer, position: int, prompt: str) -> Response | None:
    if isinstance(answer, Response):
        return answer
    fields = answer if isinstance(answer, Mapping) else {"text": answer}
    record = {str(key).strip().lower(): value for key, value in fields.items()}
    if not any(key in record for key in _TEXT_KEYS):
        raise MuddypointError(f"answer {position} must have one of the keys {', '.join(_TEXT_KEYS)}")
    text = _field(record, position, *_TEXT_KEYS)
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise MuddypointError(f"answer {position} must be at most {MAX_ANSWER_CHARACTERS:,} characters")
    if not text.strip():
        return None
    course, lecture = _field(record, position, "course"), _field(record, position, "lecture")
    student = _field(record, position, *_STUDENT_KEYS).strip().lower()
    student = f"{ANONYMOUS}{position}" if student in NOBODY else student
    return Response(
        course, lecture, prompt or _field(record, position, "prompt"), str(position), student, text
    )


def _field(record: Mapping[str, Any], position: int, *names: str) -> str:
    """None and NaN are how Python and pandas spell an empty cell."""
    value = next((record[name] for name in names if name in record), None)
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise MuddypointError(f"{names[0]} of answer {position} must be text; got {type(value).__name__}")
    is_missing = value is None or (not isinstance(value, str) and str(value) in ("nan", "<NA>"))
    return "" if is_missing else str(value).encode(errors="replace").decode()
