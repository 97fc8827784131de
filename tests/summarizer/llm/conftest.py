import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import pytest

import muddypoint

TOPICS = {
    "recursion": "How recursion stops",
    "pointer": "Pointer arithmetic",
    "microphone": "Broken microphone",
}
# A port may be used twice, so each server's address also has a number: the product remembers servers.
_SERVERS = count()


class Asked:
    """One request, as a model would read it."""

    def __init__(self, body, headers):
        self.body, self.headers = body, headers
        self.message = body["messages"][-1]["content"]
        self.texts = {
            int(n): json.loads(text) for n, text in re.findall(r'^(\d+) (".*")$', self.message, re.M)
        }
        self.is_assigning = "\nThe issues:\n" in self.message

    def sorted(self, without=()):
        """A good reply, by keyword."""
        texts = {n: text.lower() for n, text in self.texts.items() if n not in without}
        issues = [
            {"label": label, "stance": "unclear", "answers": numbers, "best": max(numbers, key=texts.get)}
            for word, label in TOPICS.items()
            if (numbers := [n for n in texts if word in texts[n]])
        ]
        rest = [n for n in texts if not any(word in texts[n] for word in TOPICS)]
        nothing = [n for n in rest if texts[n].startswith("nothing")]
        return {"issues": issues, "nothing": nothing, "other": [n for n in rest if n not in nothing]}


class ChatServer(ThreadingHTTPServer):
    """`reply` turns an Asked into the model's text or JSON, or into (status, headers, body)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/{next(_SERVERS)}/v1"
        self.flags = ["--system", "llm", "--llm-url", self.url, "--llm-model", "campus-model"]
        self.reply, self.greet, self.models = Asked.sorted, lambda asked: "{}", ["campus-model", "another"]
        self.asked, self.greetings, self.busy, self.most_busy, self.delay = [], [], [], 0, 0

    def summarize(self, answers, **settings):
        settings = {"llm_url": self.url, "llm_model": "campus-model", **settings}
        return muddypoint.summarize(answers, prompt="What was confusing?", system="llm", **settings)

    def handle_error(self, request, client_address):
        """A client that has timed out hangs up."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send(200, {}, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        server = self.server
        asked = Asked(json.loads(self.rfile.read(int(self.headers["content-length"]))), self.headers)
        (server.asked if asked.texts else server.greetings).append(asked)
        server.busy.append(asked)
        server.most_busy = max(server.most_busy, len(server.busy))
        time.sleep(server.delay)
        reply = (server.reply if asked.texts else server.greet)(asked)
        server.busy.remove(asked)
        if not isinstance(reply, tuple):
            message = {"content": reply if isinstance(reply, str) else json.dumps(reply)}
            usage = {"prompt_tokens": 100, "completion_tokens": 10}
            reply = 200, {}, {"choices": [{"message": message}], "usage": usage}
        self.send(*reply)

    def send(self, status, headers, body):
        self.send_response(status)
        for name, value in {"content-type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [json.dumps(body).encode()] if isinstance(body, dict) else body:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass


@pytest.fixture
def start_server():
    started = []

    def start():
        started.append(server := ChatServer())
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture(scope="session")
def answers():
    """Six on recursion, four on pointers, two with nothing to raise, and one on something else."""
    return [
        *(f"Recursion, {what}" for what in ("the base case", "when it stops", "the call stack")),
        *(f"I did not get recursion {where}" for where in ("on trees", "on lists", "in the last example")),
        *(f"Pointer arithmetic {where}" for where in ("on arrays", "with structs", "in loops", "on strings")),
        "Nothing",
        "Nothing, it was all clear",
        "When is the midterm?",
    ]


@pytest.fixture(scope="session")
def counts():
    return lambda summary: {bullet.phrase: bullet.supporters for bullet in summary.bullets}
