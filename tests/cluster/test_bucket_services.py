"""Rules of Amazon's and Google's services that the emulators lack, played by a small server."""

import itertools
import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import pytest
import trustme

from muddypoint.config import Config
from muddypoint.errors import MuddypointError
from muddypoint.reading import find_files
from muddypoint.reading.buckets import google, retrying
from muddypoint.reading.files import read_bytes
from muddypoint.store import lease
from muddypoint.store.inbox import list_inputs
from muddypoint.store.opening import open_store

PAGE = 2


class Service(BaseHTTPRequestHandler):
    def handle_any(self):
        service, url = self.server, urlsplit(self.path)
        key, query = unquote(url.path).partition("/university")[2][1:], dict(parse_qsl(url.query))
        content = self.rfile.read(int(self.headers["Content-Length"] or 0))
        service.seen.append((self.command, key, time.monotonic(), self.headers))
        if url.path == "/token":
            return self.reply(200, b'{"access_token": "granted", "expires_in": 3600}')
        if time.monotonic() < service.busy_until:
            return self.reply(service.busy_status)
        if not query.get("prefix", key).startswith(service.limited_to) or key in service.unreadable:
            return self.reply(403)
        if not key:
            return self.reply(200, self.listing(**{name.replace("-", "_"): query[name] for name in query}))
        held, version = service.objects.get(key, (None, "0"))
        if self.command == "PUT":
            condition = self.headers["If-Match"] or self.headers["x-goog-if-generation-match"]
            if (condition or ("0" if self.headers["If-None-Match"] else version)) != version:
                return self.reply(412)
            service.objects[key] = content, str(next(service.versions))
            return self.reply(200)
        if held is None:
            return self.reply(403 if service.limited_to else 404)
        self.reply(200, held, version)

    do_GET = do_HEAD = do_PUT = do_POST = handle_any

    def listing(self, prefix="", delimiter="", continuation_token="0", max_keys=PAGE, **_):
        entries = {}
        for key in sorted(key for key in self.server.objects if key.startswith(prefix)):
            if delimiter and "/" in key[len(prefix) :]:
                folder = key[: key.index("/", len(prefix)) + 1]
                entries[f"<CommonPrefixes><Prefix>{quote(folder)}</Prefix></CommonPrefixes>"] = None
            else:
                fields = f"<Key>{quote(key)}</Key><Size>1</Size><LastModified>2026-01-01</LastModified>"
                entries[f"<Contents>{fields}</Contents>"] = None
        start, end = int(continuation_token), int(continuation_token) + int(max_keys)
        more = f"<NextContinuationToken>{end}</NextContinuationToken>" * (end < len(entries))
        page = "".join(list(entries)[start:end])
        return f"<ListBucketResult><EncodingType>url</EncodingType>{page}{more}</ListBucketResult>".encode()

    def reply(self, status, content=b"", version="0"):
        self.send_response_only(status)
        headers = {"ETag": version, "x-goog-generation": version, "Last-Modified": self.date_time_string()}
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content * (self.command != "HEAD"))


@pytest.fixture(scope="module")
def listening():
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def service(listening, monkeypatch):
    listening.url, listening.versions = f"http://127.0.0.1:{listening.server_port}", itertools.count(1)
    vars(listening).update(objects={}, seen=[], limited_to="", unreadable=[], busy_until=0)
    for name in ("AWS_ENDPOINT_URL", "GOOGLE_BASE_URL"):
        monkeypatch.setenv(name, listening.url)
    return listening


def test_an_account_limited_to_the_stores_folder_can_create_and_use_it(service):
    service.limited_to = "store/"
    for content in (b"first", b"second"):
        with open_store("s3://university/store", "key") as store:
            store.write_bytes("report/a.html", content)
            assert (store.read_bytes("report/a.html"), store.read_bytes("absent")) == (content, None)
    service.unreadable = ["store/report/a.html"]
    with pytest.raises(MuddypointError, match="do not allow this"):
        store.read_bytes("report/a.html")
    with (
        pytest.raises(MuddypointError, match="do not allow this"),
        open_store("s3://university/other", "key"),
    ):
        pass


def test_an_untrusted_certificate_is_not_tried_again(monkeypatch):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    handshakes = []
    context.sni_callback = lambda *_: handshakes.append(1)
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"https://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(retrying, "RETRY_SECONDS", 5.0)
        with pytest.raises(OSError):
            retrying.request("s3", "get_object", Bucket="university", Key="a.csv")
        server.shutdown()
    assert len(handshakes) == 1


def test_such_an_accounts_empty_inbox_is_no_fault(service):
    service.limited_to = "inbox/"
    assert list_inputs(Config(("s3://university/inbox",), "store")) == ([], [])


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_tried_for_the_whole_time_allowed(service, status, monkeypatch):
    clock = [time.monotonic()]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: clock.append(clock.pop() + seconds + 1e-6))
    service.busy_status = status
    with open_store("s3://university/store", "key") as store:
        service.busy_until = clock[0] + retrying.RETRY_SECONDS - 1
        store.write_bytes("page", b"kept")
        service.busy_until = clock[0] + retrying.RETRY_SECONDS + 3
        with pytest.raises(MuddypointError, match=f"the server answered {status}"):
            store.write_bytes("page", b"lost")
    assert store.read_bytes("page") == b"kept"
    assert lease.holder(store.fs, "university/store/.muddypoint.lock") is None


def test_no_object_of_googles_is_written_twice_within_its_limit(service, monkeypatch):
    monkeypatch.setattr(google, "SECONDS_BETWEEN_WRITES", 0.1)
    for _ in range(2):
        with open_store("gs://university/store", "key") as store:
            store.write_bytes("page", b"one")
            store.write_bytes("page", b"two")
    for name in ("store/.muddypoint.lock", "store/page"):
        times = [when for method, key, when, _ in service.seen if (method, key) == ("PUT", name)]
        assert len(times) == 4
        assert min(later - earlier for earlier, later in itertools.pairwise(times)) >= 0.1
    # Google refuses a request that has both its own headers and Amazon's.
    assert not [name for *_, headers in service.seen for name in headers if name.lower().startswith("x-amz")]


@pytest.mark.parametrize("scheme", ["s3", "gs"])
def test_a_page_is_uploaded_as_html(service, scheme, monkeypatch):
    monkeypatch.setattr(google, "SECONDS_BETWEEN_WRITES", 0)
    with open_store(f"{scheme}://university/store", "key") as store:
        store.write_bytes("report/index.html", b"")
    [headers] = [headers for method, key, _, headers in service.seen if method == "PUT" and ".html" in key]
    assert headers["Content-Type"] == "text/html; charset=utf-8"


@pytest.mark.parametrize("scheme", ["s3", "gs"])
def test_keys_with_doubled_slashes_are_read_like_the_rest(service, scheme):
    keys = ["inbox/a.csv", "inbox//a.csv", "inbox///b.csv", "inbox//Art/c.csv", "inbox/Art//d\t.csv"]
    service.objects = {key: (key.encode(), "1") for key in [*keys, "inbox//", "inbox/"]}
    found = {url: read_bytes(url) for url in find_files(f"{scheme}://university/inbox")}
    assert found == {f"{scheme}://university/{key}": key.encode() for key in keys}


@pytest.fixture
def no_google_token(monkeypatch):
    for name in ("GOOGLE_BEARER_TOKEN", "CLOUDSDK_CONFIG"):
        monkeypatch.delenv(name)


def test_gclouds_login_is_found_where_windows_keeps_it(service, no_google_token, monkeypatch, tmp_path):
    monkeypatch.setenv("APPDATA", str(tmp_path))
    (tmp_path / "gcloud").mkdir()
    login = {"type": "authorized_user", "client_id": "a", "client_secret": "b", "refresh_token": "c"}
    login |= {"token": "of the login", "expiry": "2999-01-01T00:00:00Z"}
    (tmp_path / "gcloud/application_default_credentials.json").write_text(json.dumps(login))
    service.objects["a.csv"] = b"a", "1"
    assert read_bytes("gs://university/a.csv") == b"a"
    assert service.seen[-1][-1]["Authorization"] == "Bearer of the login"


def test_a_service_accounts_key_is_traded_for_one_token(service, no_google_token, monkeypatch):
    key = trustme.CA(key_type=trustme.KeyType.RSA).private_key_pem.bytes().decode()
    account = {"type": "service_account", "client_email": "a@example.invalid", "private_key": key}
    monkeypatch.setenv(
        "GOOGLE_SERVICE_ACCOUNT_KEY", json.dumps(account | {"token_uri": f"{service.url}/token"})
    )
    service.objects["a.csv"] = b"a", "1"
    assert read_bytes("gs://university/a.csv") == b"a"
    assert [headers["Authorization"] for *_, headers in service.seen] == [None, *["Bearer granted"] * 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"type": "external_account"}', "type external_account, which is not supported"),
        ('{"type": "service_account", "private_key": "hunter2"}', "does not hold a Google key"),
        ("hunter2", "does not hold a Google key"),
        (None, "cannot read the file"),
    ],
)
def test_a_google_key_that_cannot_be_used_is_named(
    service, no_google_token, monkeypatch, tmp_path, content, message
):
    if content:
        (tmp_path / "key.json").write_text(content)
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "key.json"))
    with pytest.raises(MuddypointError, match=message) as refusal:
        find_files("gs://university/inbox")
    assert "hunter2" not in str(refusal.value) and not service.seen
