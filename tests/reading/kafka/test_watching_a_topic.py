"""`watch` as a process of its own, on a real broker."""

import json
import os
import random
import signal
import subprocess
import sys
import time
import uuid
from collections import Counter
from contextlib import closing

import pyarrow.parquet as pq
import pytest
import trustme
from confluent_kafka import TopicPartition
from confluent_kafka.admin import NewPartitions
from cryptography.hazmat.primitives import serialization as pem
from kafka_broker import HOST, PASSWORD, USER, Broker

from muddypoint.errors import MuddypointError
from muddypoint.pipelines.summarize import summarize_files
from muddypoint.reading.kafka.consuming import Subscription
from muddypoint.reading.kafka.topics import Topic

pytestmark = pytest.mark.server

TEXTS = ["the central limit theorem", "confidence intervals", "Nothing", "Nothing", "residual plots 😕"]
DIES_ON_A_WRITE = """
import os, signal, sys
from muddypoint.cli.main import main
from muddypoint.store.folder import Store
write, (moment, part) = Store.write_bytes, sys.argv.pop().split()
def write_or_die(store, name, content):
    is_fatal = part in name and "empty" not in name and (store.names("readings")[1:] or part != "history")
    if moment == "after" or not is_fatal:
        write(store, name, content)
    if is_fatal:
        os.kill(os.getpid(), signal.SIGKILL)
Store.write_bytes = write_or_die
main()
"""


def answers(count, seed):
    """Half are anonymous, so many are the same to the letter."""
    rng = random.Random(seed)
    return [
        {
            "course": rng.choice(["STAT 101", "Art"]),
            "lecture": rng.randint(1, 2),
            "response": rng.choice(TEXTS),
        }
        | {"prompt": "What was confusing?"}
        | ({"student": f"s{seed}{number:04}"} if number % 2 else {})
        for number in range(count)
    ]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("kafka"), trustme.CA()

    # Java reads a key only as PKCS #8.
    issued = authority.issue_cert(HOST)
    key = pem.load_pem_private_key(issued.private_key_pem.bytes(), None)
    key = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    (folder / "broker.pem").write_bytes(key + issued.cert_chain_pems[0].bytes())
    with Broker(folder, folder / "broker.pem") as running:
        running.authority = authority
        yield running


class Centre:
    def __init__(self, folder, broker):
        self.folder, self.broker, self.topic = folder, broker, f"answers-{uuid.uuid4().hex}"
        self.store, self.sent, self.processes = folder / "store", [], []
        self.configure(f"kafka://{broker.address}/{self.topic}")

    def configure(self, url, more=""):
        (self.folder / "inbox").mkdir(exist_ok=True)
        (self.folder / "live.toml").write_text(f'inputs = ["{url}", "inbox"]\nstore = "store"\n{more}')

    def watch(self, dying=None, **environment):
        program = ["-c", DIES_ON_A_WRITE] if dying else ["-m", "muddypoint"]
        command = [sys.executable, *program, "watch", self.folder / "live.toml", *filter(None, [dying])]
        with (self.folder / "said").open("a") as said:
            self.processes.append(
                subprocess.Popen(command, stdout=said, stderr=said, env=os.environ | environment)
            )
        return self.processes[-1]

    def said(self):
        return (self.folder / "said").read_text()

    def send(self, records, **where):
        self.broker.send(self.topic, records, **where)
        self.sent += records

    def rows(self, table):
        return pq.read_table(self.store / table).to_pylist()

    def catch_up(self):
        eventually(lambda: self.has_ended() or self.broker.committed(self.topic) >= len(self.sent))

    def has_ended(self):
        assert self.processes[-1].poll() is None, self.said()

    def stop(self):
        self.processes[-1].terminate()
        assert self.processes[-1].wait() == 0, self.said()


@pytest.fixture
def centre(tmp_path, broker):
    yield (centre := Centre(tmp_path, broker))
    for process in centre.processes:
        process.kill()
        process.wait()


def test_kills_and_a_restart_of_the_broker_leave_the_tables_of_a_file(centre, broker, read_tables, tmp_path):
    broker.create(centre.topic)
    for seed, moment in enumerate(["before history", "after history", "after mentions/"]):
        centre.send(answers(30, seed))
        assert centre.watch(dying=moment).wait() == -signal.SIGKILL, centre.said()
        assert broker.committed(centre.topic) <= 30 * seed
    centre.watch()
    centre.catch_up()

    broker.stop()
    eventually(lambda: centre.has_ended() or "the broker does not answer" in centre.said())
    broker.start()
    centre.send(answers(30, 3))
    centre.catch_up()
    centre.stop()
    assert centre.said().count("Waiting for") == centre.said().count("answers now") == 1

    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, centre.sent)))
    summarize_files(tmp_path / "rows.jsonl", tmp_path / "from a file")
    without = ("source", "sources", "copies")
    assert len(centre.rows("responses")) == 120
    assert read_tables(centre.store, without) == read_tables(tmp_path / "from a file", without)


def test_bad_messages_are_rejected_while_files_are_watched_too(centre, broker, write_csv):
    broker.create(centre.topic)
    bad = [b"{secret", b"\xff secret", b"", b'["secret"]', b"[" * 100_000, {}, {"response": ["secret"]}]
    centre.send([*bad, *answers(4, 0)], partition=1)
    write_csv(centre.folder / "inbox/a.csv", [("Law", "1", "ann", "torts")])
    centre.watch()
    centre.catch_up()
    eventually(lambda: centre.has_ended() or "1 response in 1 file" in centre.said())
    centre.stop()
    rejects = centre.rows("rejects")
    assert [(row["row"], row["reason"][-13:]) for row in rejects] == [(n, "(partition 1)") for n in range(7)]
    assert Counter(row["source"][:5] for row in centre.rows("responses")) == {"kafka": 4, "inbox": 1}
    assert "secret" not in repr(rejects) + centre.said()
    [record] = (json.loads(path.read_text()) for path in (centre.store / "runs").iterdir())
    assert (record["responses"], record["rejects"], record["status"]) == (5, 7, "done")


def test_a_topic_may_come_late_grow_be_made_anew_and_expire(centre, broker):
    def has(count):
        return centre.has_ended() or centre.said().count("10 responses") == count

    centre.watch()
    eventually(lambda: centre.has_ended() or "has no such topic" in centre.said())
    broker.create(centre.topic, 1)
    centre.send(answers(10, 0))
    eventually(lambda: has(1))
    broker.admin("create_partitions", [NewPartitions(centre.topic, 2)])
    centre.send(answers(10, 1), partition=1)
    eventually(lambda: has(2))
    broker.admin("delete_topics", [centre.topic])
    broker.create(centre.topic, 1)
    centre.send(answers(10, 2))
    eventually(lambda: has(3))
    centre.stop()

    centre.send(answers(15, 3))
    broker.admin("delete_records", [TopicPartition(centre.topic, 0, 15)])
    centre.watch()
    eventually(lambda: has(4))
    centre.stop()
    assert "deleted offsets 10 to 14 of partition 0 before they were read" in centre.said()
    assert len(centre.rows("responses")) == 40


def test_a_partition_that_ends_before_the_stores_offset_is_not_passed_over(centre, broker):
    topic = Topic.at(broker.create(centre.topic, 1), {}, centre.folder)
    centre.send(answers(2, 0))

    def first_message(offsets):
        with closing(Subscription(topic, lambda: offsets, print)) as subscription:
            return next(messages[0] for _ in range(500) if (messages := subscription.fetch()))

    log = first_message({}).log
    assert centre.topic in log
    assert first_message({log: 1}).offset == 1
    with pytest.raises(MuddypointError, match="ends at offset 2, but the store has read it to 3"):
        first_message({log: 3})


def test_a_password_over_tls_comes_from_the_environment(centre, broker):
    broker.create(centre.topic)
    broker.authority.cert_pem.write_to_path(centre.folder / "ca.pem")
    settings = f'[kafka]\nsasl.mechanism = "PLAIN"\nsasl.username = "{USER}"\nssl.ca.location = "ca.pem"'
    centre.configure(f"kafka://{broker.secure_address}/{centre.topic}", settings)
    assert centre.watch(MUDDYPOINT_KAFKA_SASL_PASSWORD="hunter2").wait() == 1
    assert "refused this client" in centre.said() and "Traceback" not in centre.said()
    centre.send(answers(4, 0))
    centre.watch(MUDDYPOINT_KAFKA_SASL_PASSWORD=PASSWORD)
    centre.catch_up()
    centre.stop()
    assert len(centre.rows("responses")) == 4
    assert "hunter2" not in centre.said() and PASSWORD not in centre.said()
