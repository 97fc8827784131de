"""Real servers, started on loopback from the programs that .ci/steps/ puts on the PATH."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import uuid
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest
import requests

from muddypoint.reading.filesystems import filesystem_for
from muddypoint.store.deriving import Ledger
from muddypoint.store.folder import Store

HOST = "127.0.0.1"
BUCKET = "university"
ROOT = Path(__file__).parents[2]


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


def http(method, url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, url, timeout=60, **options)


def wait_until(attempt):
    deadline = time.monotonic() + 180
    while time.monotonic() < deadline:
        with suppress(OSError):
            return attempt()
        time.sleep(0.3)
    return attempt()


@contextmanager
def serving(command, port, folder, **options):
    assert shutil.which(command[0]), f"{command[0]} is not on the PATH: see .ci/steps/"
    with (folder / "log").open("w") as log:
        words = list(map(str, command))
        server = subprocess.Popen(words, stdout=log, stderr=log, start_new_session=True, **options)
    try:
        wait_until(lambda: socket.create_connection((HOST, port)).close())
        yield f"{HOST}:{port}"
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@pytest.fixture(scope="session")
def closed_endpoint():
    with socket.socket() as closed:
        closed.bind((HOST, 0))
        yield f"{HOST}:{closed.getsockname()[1]}"


@pytest.fixture(scope="module", autouse=True)
def cloud(closed_endpoint):
    """Hide the user's own cloud settings, and point every endpoint, metadata too, at a closed local port."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [n for n in os.environ if n.startswith(("AWS_", "GOOGLE_", "MUDDYPOINT_MACHINE"))]:
            patch.delenv(name)
        for name in ("AWS_ENDPOINT_URL", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "GOOGLE_BASE_URL"):
            patch.setenv(name, f"http://{closed_endpoint}")
        for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "CLOUDSDK_CONFIG"):
            patch.setenv(name, os.devnull)
        for name in ("GCE_METADATA_HOST", "GCE_METADATA_ROOT", "GCE_METADATA_IP"):
            patch.setenv(name, closed_endpoint)
        for name in ("NO_PROXY", "no_proxy"):
            patch.setenv(name, f"{HOST},localhost,{os.environ.get(name, '')}")
        patch.setenv("AWS_ACCESS_KEY_ID", "dummy")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "dummy-secret")
        patch.setenv("GOOGLE_BEARER_TOKEN", "dummy")
        yield patch


@pytest.fixture(scope="module")
def s3(cloud, tmp_path_factory):
    folder = tmp_path_factory.mktemp("seaweedfs")
    keys = [{"accessKey": "dummy", "secretKey": "dummy-secret"}]
    identities = [{"name": "test", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    names = [f"{part}.port{kind}" for part in ("s3", "filer", "master", "volume") for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [
        *("weed", "server", f"-dir={folder}", f"-ip={HOST}", f"-ip.bind={HOST}", "-master.telemetry=false"),
        *("-s3", f"-s3.config={folder}/s3.json", "-s3.port.iceberg=0"),
        *("-volume.max=32", "-master.volumeSizeLimitMB=32", "-volume.minFreeSpace=0"),
        *(f"-{part}.localSocket={folder}/{part}" for part in ("s3", "filer")),
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    with serving(command, ports["s3.port"], folder, cwd=folder) as address:
        cloud.setenv("AWS_ENDPOINT_URL", f"http://{address}")
        # SeaweedFS makes a bucket on an administrator's first write.
        fs, path = filesystem_for(f"s3://{BUCKET}/ready")
        wait_until(lambda: fs.pipe_file(path, bytes(100_000)))
        yield f"s3://{BUCKET}"
    for name, port in ports.items():
        Path(f"/tmp/seaweedfs-{name.partition('.')[0]}-grpc-{port}.sock").unlink(missing_ok=True)


class XmlUploads(BaseHTTPRequestHandler):
    """fake-gcs-server takes uploads by Google's JSON API alone, so this restates the XML API's PUT."""

    def do_PUT(self):
        bucket, _, name = self.path[1:].partition("/")
        generation = self.headers["x-goog-if-generation-match"]
        query = {"uploadType": "multipart", "ifGenerationMatch": generation}
        content = self.rfile.read(int(self.headers["Content-Length"]))
        parts = {"metadata": json.dumps({"name": unquote(name)}), "content": content}
        url = f"{self.server.emulator}/upload/storage/v1/b/{unquote(bucket)}/o"
        reply = http("POST", url, params=query, files=parts)
        made = reply.json() if reply.ok else {"etag": "", "generation": ""}
        self.reply(reply.status_code, {"ETag": made["etag"], "x-goog-generation": made["generation"]}, b"")

    def pass_on(self):
        reply = http(self.command, self.server.emulator + self.path)
        reply.headers.pop("Transfer-Encoding", None)
        self.reply(reply.status_code, reply.headers, reply.content)

    do_GET = do_HEAD = do_DELETE = pass_on

    def reply(self, status, headers, content):
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


@pytest.fixture(scope="module")
def gs(cloud, tmp_path_factory):
    [port] = free_ports(1)
    command = ["fake-gcs-server", "-scheme=http", "-backend=memory", f"-host={HOST}", f"-port={port}"]
    with (
        serving([*command, f"-public-host={HOST}:{port}"], port, tmp_path_factory.mktemp("gcs")) as address,
        ThreadingHTTPServer((HOST, 0), XmlUploads) as front,
    ):
        front.emulator = f"http://{address}"
        threading.Thread(target=front.serve_forever, daemon=True).start()
        http("POST", f"{front.emulator}/storage/v1/b", json={"name": BUCKET}).raise_for_status()
        cloud.setenv("GOOGLE_BASE_URL", f"http://{HOST}:{front.server_port}")
        yield f"gs://{BUCKET}"
        front.shutdown()


@pytest.fixture(params=["s3", "gs"])
def place(request):
    """The URL of an unused folder, in each kind of bucket."""
    return f"{request.getfixturevalue(request.param)}/{uuid.uuid4().hex}"


@pytest.fixture(scope="module")
def cluster(s3, tmp_path_factory):
    """Beam's flags for a job server and a pool of worker processes, which can reach `s3`."""
    job_port, pool_port = free_ports(2)
    prism = ["prism", f"-job_port={job_port}", "-serve_http=false"]
    workers = [sys.executable, ROOT / "deploy/worker_pool.py", pool_port]
    with ExitStack() as servers:
        endpoint = os.environ.get("MUDDYPOINT_TEST_JOB_ENDPOINT") or servers.enter_context(
            serving(prism, job_port, tmp_path_factory.mktemp("prism"))
        )
        pool = servers.enter_context(serving(workers, pool_port, tmp_path_factory.mktemp("workers")))
        yield [
            *("--runner=PortableRunner", f"--job_endpoint={endpoint}", "--parallelism=2"),
            *("--environment_type=EXTERNAL", f"--environment_config={pool}"),
        ]


@pytest.fixture(scope="session")
def upload():
    def copy(folder, url):
        fs, root = filesystem_for(url)
        for path in folder.iterdir():
            fs.pipe_file(f"{root}/{path.name}", path.read_bytes())
        return url

    return copy


@pytest.fixture(scope="session")
def succeed(start_muddypoint):
    def run(*words):
        with start_muddypoint(*words) as process:
            errors = process.communicate()[1]
        assert process.returncode == 0, errors

    return run


@pytest.fixture(scope="session")
def same_as_local(succeed, read_tables, tmp_path_factory):
    """Assert that a store has the tables of a local run on the sample, but for where the inputs were."""
    local = tmp_path_factory.mktemp("local")
    succeed("summarize", ROOT / "sample_data/responses", "--out", local)
    places = ("source", "sources", "copies")

    def check(url):
        fs, root = filesystem_for(url)
        folder = tmp_path_factory.mktemp("download")
        for name in fs.find(root):
            path = folder / name.removeprefix(f"{root}/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(fs.cat_file(name))
        tables = read_tables(folder, places)
        assert tables["summaries"]
        assert tables == read_tables(local, places)

    return check


@pytest.fixture
def watch_the_sample(start_muddypoint, tmp_path):
    """Run `watch` on PLACE/inbox, add the sample a file at a time, and stop it. Gives the store."""

    def watch(place, *flags):
        (fs, inbox), out = filesystem_for(f"{place}/inbox"), f"{place}/out"
        (tmp_path / "watch.toml").write_text(f'inputs = ["{place}/inbox"]\nstore = "{out}"')
        with start_muddypoint("watch", tmp_path / "watch.toml", *flags) as watcher:
            try:
                assert watcher.stdout.readline().startswith("Watching")
                for count, file in enumerate((ROOT / "sample_data/responses").iterdir(), 1):
                    fs.pipe_file(f"{inbox}/{file.name}", file.read_bytes())
                    deadline = time.monotonic() + 120
                    while sum(bool(one.digest) for one in Ledger.load(Store(out)).courses.values()) < count:
                        assert watcher.poll() is None and time.monotonic() < deadline
                        time.sleep(0.3)
            finally:
                watcher.terminate()
            assert watcher.communicate()[1] == ""
        assert watcher.returncode == 0
        return out

    return watch
