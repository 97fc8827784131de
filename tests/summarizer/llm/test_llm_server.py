"""What is sent to a server, and what its faults lead to."""

import json
import logging
import time

import pytest

import muddypoint
from muddypoint import MuddypointError
from muddypoint.records import Failed
from muddypoint.settings import Settings

KEY = "sk-a-secret-key"
CONCERN = "I feel hopeless and have been thinking about killing myself."


def error(status, message="", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return status, headers, {"error": {"message": message}}


def test_only_masked_answers_and_the_prompt_are_sent(server, answers, monkeypatch, caplog):
    monkeypatch.setenv("MUDDYPOINT_LLM_KEY", KEY + "\n")
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private")
    caplog.set_level(logging.DEBUG)
    texts = [*answers, "Recursion. Write to private@example.edu or call me on 412-555-0187"]
    ids = {"course": "private course", "lecture": "private lecture"}
    server.summarize([{**ids, "student": f"private{n}", "response": text} for n, text in enumerate(texts)])
    (asked,) = server.asked
    sent = json.dumps(asked.body) + str(asked.headers)
    assert "private" not in sent
    assert "0187" not in sent
    assert "What was confusing?" in sent
    assert asked.headers["authorization"] == f"Bearer {KEY}"
    assert asked.body["response_format"]["type"] == "json_schema"
    assert KEY not in caplog.text
    assert "base case" not in caplog.text


def test_a_flagged_concern_is_never_sent(server, answers):
    summary = server.summarize([*answers, CONCERN])
    assert summary.concern_ids == {str(len(answers))}
    assert "hopeless" not in server.asked[0].message


def test_neither_a_proxy_nor_a_redirect_gets_the_answers(server, start_server, answers, monkeypatch):
    elsewhere = start_server()
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{elsewhere.server_port}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    server.reply = lambda asked: error(307, location=f"{elsewhere.url}/chat/completions")
    assert "status 307" in server.summarize(answers).reason
    assert not elsewhere.asked + elsewhere.greetings


def test_nothing_is_sent_without_a_url_or_without_the_system(server, answers, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with pytest.raises(MuddypointError, match="needs llm_url and llm_model"):
        muddypoint.summarize(answers, system="llm", llm_model="campus-model")
    assert muddypoint.summarize(answers, llm_url=server.url, llm_model="campus-model").system == "default"
    assert server.summarize([]).bullets == ()
    assert not server.asked + server.greetings


@pytest.mark.parametrize(
    ("url", "problem"),
    [
        ("http://llm.example.edu/v1", "unencrypted"),
        ("http://localhost.example.edu/v1", "unencrypted"),
        ("localhost:11434", "http or https address"),
        ("https://llm.example.edu:port/v1", "http or https address"),
        (f"https://me:{KEY}@llm.example.edu/v1", "MUDDYPOINT_LLM_KEY"),
        (f"https://llm.example.edu/v1?key={KEY}", "MUDDYPOINT_LLM_KEY"),
    ],
)
def test_an_unsafe_url_is_refused(url, problem):
    with pytest.raises(MuddypointError, match=problem) as raised:
        Settings("llm", llm_url=url, llm_model="m")
    assert KEY not in str(raised.value)


def test_safe_urls_are_accepted():
    for url in ("https://llm.example.edu/v1", "http://localhost:11434/v1", "http://[::1]:8080"):
        assert Settings("llm", llm_url=url, llm_model="m").llm_url == url
    assert Settings("llm", llm_url="http://llm.example.edu/v1", llm_model="m", llm_allow_http=True)


@pytest.mark.parametrize(
    ("greeting", "models", "message"),
    [
        (error(401, f"Incorrect key {KEY}"), [], "refused the key in MUDDYPOINT_LLM_KEY"),
        (error(404, f"model not found for {KEY}"), ["a", "b"], "check llm_model.*it offers a, b"),
        (error(400, "Invalid model name"), [], "check llm_model"),
        ("{}", ["the-only-one"], "check llm_model.*it offers the-only-one"),
        (error(404, "Not Found"), [], "check llm_url"),
        ((200, {}, [b"<html>Sign in</html>"]), [], "check llm_url.*chat API"),
    ],
)
def test_a_wrong_setting_stops_before_any_answer_is_sent(
    server, answers, monkeypatch, greeting, models, message
):
    monkeypatch.setenv("MUDDYPOINT_LLM_KEY", KEY)
    server.greet, server.models = lambda asked: greeting, models
    with pytest.raises(MuddypointError, match=message) as raised:
        server.summarize(answers)
    assert KEY not in str(raised.value)
    assert not server.asked


def test_a_server_that_is_not_there_stops_the_run(server, answers):
    server.shutdown()
    server.server_close()
    with pytest.raises(MuddypointError, match=r"check llm_url.*cannot be reached"):
        server.summarize(answers)


def test_a_server_without_schemas_or_temperature_is_asked_without(server, answers):
    def greet(asked):
        is_refused = "temperature" in asked.body or "json_schema" in asked.body.get("response_format", {})
        return error(400, "unsupported") if is_refused else "{}"

    server.greet, server.models = greet, ["campus-model:latest"]
    assert server.summarize(answers).system == "llm"
    assert server.asked[0].body["response_format"] == {"type": "json_object"}


@pytest.mark.parametrize("label", ['"Tail" recursion', r"\n in recursion"])
def test_no_label_puts_an_escaped_character_in_a_schema(server, answers, counts, label):
    def reply(asked):
        if "\\" in json.dumps(asked.body["response_format"]):
            return error(500, x_should_retry="false")
        return json.dumps(asked.sorted()).replace('"How recursion stops"', json.dumps(label))

    server.reply = reply
    assert counts(server.summarize(answers, llm_batch=7)) == {label: 6, "Pointer arithmetic": 4}


def test_an_unforeseen_error_still_gives_the_embedded_summary_and_its_concerns(server, answers, monkeypatch):
    monkeypatch.setattr("muddypoint.summarizer.llm.sorting.read_reply", lambda text, *_: int(text))
    summary = server.summarize([*answers, CONCERN])
    assert "unexpected ValueError" in summary.reason
    assert (bool(summary.bullets), summary.concern_ids) == (True, {str(len(answers))})


def test_a_retry_waits_as_long_as_the_server_asks(server, answers):
    times = []

    def reply(asked):
        times.append(time.monotonic())
        return error(429, retry_after="1") if len(times) == 1 else asked.sorted()

    server.reply = reply
    assert server.summarize(answers).system == "llm"
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize("wait", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_long_retry_after_holds_for_the_other_groups_too(server, answers, wait):
    server.reply = lambda asked: error(429, retry_after=wait)
    assert all("status 429" in server.summarize(answers[n:]).reason for n in range(2))
    assert len(server.asked) == 1


def test_a_failing_server_is_left_alone_and_its_words_are_not_repeated(server, answers):
    server.reply = lambda asked: error(503, asked.message, retry_after_ms="1")
    summaries = [server.summarize(answers[n:]) for n in range(5)]
    assert all(isinstance(summary, Failed) and summary.bullets for summary in summaries)
    assert not any("ointer" in summary.reason for summary in summaries)
    assert len(server.asked) == 3 * 4


def trickle():
    for _ in range(100):
        time.sleep(0.02)
        yield b" "


@pytest.mark.parametrize(
    ("body", "reason"),
    [(trickle, "no reply within"), (lambda: [b" " * 10**6] * 5, "other than a chat reply")],
)
def test_a_reply_without_end_is_given_up(server, answers, body, reason):
    server.reply = lambda asked: (200, {}, body())
    assert reason in server.summarize(answers, llm_timeout=0.5 if body is trickle else 60).reason
