"""What becomes of messages and of the settings under [kafka]. No broker is needed."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muddypoint.config import load_config
from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, find_files, read_records
from muddypoint.reading.kafka.messages import Message, read_message
from muddypoint.settings import Settings
from muddypoint.store.committing import CourseOutcome
from muddypoint.store.deriving import Engine
from muddypoint.store.forgetting import Target, forget
from muddypoint.store.readings import read_reading
from muddypoint.store.runs import Run
from muddypoint.store.streams import take_messages
from muddypoint.store.updating import updating
from muddypoint.store.vault import Vault

KEY = Vault(Pseudonymizer.load()).for_reading()
STUDENTS = [(1, "s1001"), (1, "s1002"), (2, "s1001")]
URL = "kafka://127.0.0.1:9092/answers"


def read(record, offset=0, options=None):
    message = Message("id", 0, offset, json.dumps(record).encode())
    return message, read_message(message, "answers", options or ReadOptions(), KEY)


def deliver(store, messages, options=None):
    """Gives each course's stored rows."""
    with updating(store, Run("watch"), options) as update:
        take_messages(update.intake, URL, messages)
        update.save()
        return {
            course: [row for entry in entries for row in read_reading(update.store, entry.part.reading)]
            for course, entries in update.history.courses().items()
        }


RECORDS = st.fixed_dictionaries(
    {
        "course": st.just("Art"),
        "lecture": st.sampled_from("12"),
        "response": st.sampled_from(["nothing", "hue"]),
    },
    optional={"student": st.sampled_from(["s1001", "s1002"])},
)


@settings(max_examples=12)
@given(
    st.lists(RECORDS, min_size=1, max_size=10), st.lists(st.integers(0, 10), max_size=3), st.integers(0, 4)
)
def test_however_messages_are_batched_and_sent_again_they_give_a_files_rows(
    tmp_path_factory, records, cuts, back
):
    store, start = tmp_path_factory.mktemp("store"), 0
    messages = [read(record, offset) for offset, record in enumerate(records)]
    for end in [*sorted(cuts), len(records)]:
        stored, start = deliver(store, messages[max(0, start - back) : end]), end
    whole = read_records(records, "answers", ReadOptions(), KEY).responses
    assert Counter((row.response_id, row.student) for row in stored["Art"]) == Counter(
        (one.response_id, one.student) for one in whole
    )


def test_next_years_first_lecture_is_not_this_years(tmp_path):
    days = ["2025-09-01", "2025-09-01", "2026-09-01", "2026-09-01", "2026-09-02"]
    for offset, day in enumerate(days):
        record = {"course": "Art", "lecture": 1, "response": "hue", "submitted_at": f"{day}T10:0{offset}:00Z"}
        stored = deliver(tmp_path, [read(record, offset)])
    assert {course: len(rows) for course, rows in stored.items()} == {"Art (2025-09)": 2, "Art (2026-09)": 3}


@pytest.mark.parametrize("table", ["STAT 101", "STATS 101"])
def test_an_ignored_question_stays_out_even_if_its_course_is_misspelt(tmp_path, table):
    options = ReadOptions(courses={table: {"ignore_columns": ["Anything private?"]}})
    asked = {"Anything private?": "my secret", "What was confusing?": "residuals"}
    records = [{"course": "STAT 101", "lecture": 1, "prompt": q, "response": a} for q, a in asked.items()]
    stored = deliver(tmp_path, [read(record, n, options) for n, record in enumerate(records)], options)
    assert [row.text for row in stored["STAT 101"]] == ["residuals"]


def test_a_forgotten_students_later_messages_are_left_out(tmp_path):
    records = [
        {"course": "Art", "lecture": n, "student": s, "response": s[-1] + " hues"} for n, s in STUDENTS
    ]
    messages = [read(record, offset) for offset, record in enumerate(records)]
    deliver(tmp_path, messages[:2])
    idle = Engine(Settings(), "", lambda store, tasks, vault: [CourseOutcome(task.course) for task in tasks])
    forget(str(tmp_path), [Target(student="s1001")], idle)
    assert [row.text for row in deliver(tmp_path, messages)["Art"]] == ["2 hues"]


def test_without_a_lecture_the_local_date_names_it():
    record = {"course": "Art", "response": "hue", "submitted_at": "2026-03-04T02:00:00Z"}
    _, contents = read(record, options=ReadOptions(timezone="America/Chicago"))
    assert [response.lecture for response in contents.responses] == ["2026-03-03"]


def topic_of(tmp_path, settings="", url=URL):
    (tmp_path / "live.toml").write_text(f'inputs = "{url}"\nstore = "store"\n[kafka]\n{settings}')
    [topic] = load_config(tmp_path / "live.toml").topics
    return topic


def test_a_login_is_encrypted_unless_the_config_says_otherwise(tmp_path, monkeypatch):
    monkeypatch.setenv("MUDDYPOINT_KAFKA_SASL_PASSWORD", "hunter2")
    topic = topic_of(tmp_path, '"sasl.username" = "centre"\nssl.ca.location = "ca.pem"')
    assert topic.client_settings() == {
        "bootstrap.servers": "127.0.0.1:9092",
        "security.protocol": "SASL_SSL",
        "sasl.username": "centre",
        "sasl.password": "hunter2",
        "ssl.ca.location": str(tmp_path / "ca.pem"),
    }
    assert "hunter2" not in repr(topic)
    plain = topic_of(tmp_path, 'security.protocol = "SASL_PLAINTEXT"')
    assert plain.client_settings()["security.protocol"] == "SASL_PLAINTEXT"


@pytest.mark.parametrize(
    ("settings", "url", "message"),
    [
        ('sasl.password = "hunter2"', URL, "set MUDDYPOINT_KAFKA_SASL_PASSWORD instead"),
        ("enable.auto.commit = true", URL, "kafka.enable.auto.commit is not a known key"),
        ("", "kafka://centre:hunter2@127.0.0.1:9092/answers", "kafka://HOST:PORT/TOPIC"),
        ("", "kafka://127.0.0.1:9092", "kafka://HOST:PORT/TOPIC"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_quoted(tmp_path, settings, url, message):
    with pytest.raises(MuddypointError, match=message) as refusal:
        topic_of(tmp_path, settings, url)
    assert "hunter2" not in str(refusal.value)


def test_a_command_that_reads_files_says_that_topics_are_for_watch():
    with pytest.raises(MuddypointError, match="only `watch` reads a Kafka topic"):
        find_files(URL)
