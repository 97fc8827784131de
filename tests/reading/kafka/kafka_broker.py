"""One real Kafka broker on loopback, from the jars in $KAFKA_JARS. The benchmark uses it too."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

HOST = "127.0.0.1"
USER, PASSWORD = "centre", "the broker's password"
JAVA = ["java", "-Xmx384m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]


class Broker:
    """`address` is open. `secure_address` asks for a password over TLS, if the broker is given a `pem`."""

    def __init__(self, folder, pem=None):
        assert os.environ.get("KAFKA_JARS"), "KAFKA_JARS is not set: see .ci/steps/kafka.sh"
        with ExitStack() as stack:
            ports = [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(3)]
        self.address, self.secure_address, controller = (f"{HOST}:{port}" for port in ports)
        self._folder, self._port = Path(folder), ports[0]
        self._client = {"bootstrap.servers": self.address, "log_level": 0}
        self._java = [*JAVA, f"{os.environ['KAFKA_JARS']}/*"]
        listeners = f"PLAINTEXT://{self.address},CONTROLLER://{controller}"
        login = f'org.apache.kafka.common.security.plain.PlainLoginModule required user_{USER}="{PASSWORD}";'
        secure = {
            "listeners": f"{listeners},SASL_SSL://{self.secure_address}",
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": login,
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": pem,
        }
        settings = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "listeners": listeners,
            "controller.listener.names": "CONTROLLER",
            "controller.quorum.voters": f"1@{controller}",
            "log.dirs": self._folder / "data",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "log.cleaner.enable": "false",
            **(secure if pem else {}),
        }
        self._properties = self._folder / "broker.properties"
        self._properties.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))

    def __enter__(self):
        tool = ["kafka.tools.StorageTool", "format", "-t", "bXVkZHlwb2ludC10ZXN0cw", "-c", self._properties]
        subprocess.run([*self._java, *tool], check=True, capture_output=True)
        self.start()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def start(self):
        with (self._folder / "log").open("a") as log:
            command = [*self._java, "kafka.Kafka", self._properties]
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        while self._process.poll() is None:
            with suppress(OSError), socket.create_connection((HOST, self._port)):
                return
            time.sleep(0.3)
        raise AssertionError((self._folder / "log").read_text())

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def admin(self, action, argument):
        client = AdminClient(self._client)
        return [reply.result() for reply in getattr(client, action)(argument).values()]

    def create(self, topic, partitions=3):
        self.admin("create_topics", [NewTopic(topic, partitions)])
        return f"kafka://{self.address}/{topic}"

    def send(self, topic, records, **where):
        """Bytes are sent as they are. Returns once the broker has them all."""
        failures = []
        producer = Producer({**self._client, "enable.idempotence": True, "sticky.partitioning.linger.ms": 0})
        for record in records:
            value = record if isinstance(record, bytes) else json.dumps(record)
            producer.produce(
                topic, value, on_delivery=lambda error, _: error and failures.append(error), **where
            )
        assert producer.flush(120) == 0 and not failures

    def committed(self, topic, partitions=3):
        """How many of a topic's messages muddypoint has told the broker that it has."""
        consumer = Consumer({**self._client, "group.id": "muddypoint"})
        asked = [TopicPartition(topic, number) for number in range(partitions)]
        total = sum(max(0, partition.offset) for partition in consumer.committed(asked, 60))
        consumer.close()
        return total
