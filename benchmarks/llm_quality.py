"""Measure the system "llm" with any model's replies, even one that has no API.

    python benchmarks/llm_quality.py CORPUS --exchange DIR --out DIR [--groups 40] [--batch 10]

A server on loopback writes each request to EXCHANGE/requests, and waits for a file of the same name in
EXCHANGE/replies. Some requests depend on earlier replies, so leave this running while they are written. Then
it runs `muddypoint summarize` on the same replies. OUT/store is the result, and OUT/corpus has its groups.
"""

import argparse
import hashlib
import json
import random
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import corpus_rows, muddypoint, write_rows

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import ReadOptions, read_file
from muddypoint.records import Failed, Group, Usage
from muddypoint.settings import Settings
from muddypoint.summarizer.llm.prompts import greeting
from muddypoint.summarizer.systems import load_system

KEY = ("course", "lecture", "prompt")
# With --batch 10, every group of this size is split.
LEAST_ANSWERS = 12


def choose_groups(corpus, folder, count, seed):
    groups = defaultdict(list)
    for row in corpus_rows(corpus):
        groups[tuple(row[name] for name in KEY)].append(row)
    large = sorted(key for key, rows in groups.items() if len({r["response"] for r in rows}) >= LEAST_ANSWERS)
    chosen = random.Random(seed).sample(large, min(count, len(large)))
    folder.mkdir(parents=True, exist_ok=True)
    lines = (corpus / "references.jsonl").read_text("utf-8").splitlines(keepends=True)
    kept = [line for line in lines if tuple(json.loads(line)[name] for name in KEY) in chosen]
    (folder / "references.jsonl").write_text("".join(kept), "utf-8")
    return write_rows(folder / "responses.csv", [row for key in chosen for row in groups[key]])


def reply_to(messages, exchange):
    if messages[-1]["content"] == greeting().message:
        return "{}"
    text = "\n\n".join(message["content"] for message in messages)
    name = hashlib.sha256(text.encode()).hexdigest()[:10] + ".txt"
    (exchange / "requests" / name).write_text(text, "utf-8")
    reply = exchange / "replies" / name
    while not (reply.exists() and reply.stat().st_size):
        time.sleep(2)
    return reply.read_text("utf-8")


def start_server(exchange):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
            body = json.dumps({"choices": [{"message": {"content": reply_to(messages, exchange)}}]})
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 500

    for name in ("requests", "replies"):
        (exchange / name).mkdir(parents=True, exist_ok=True)
    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"


def ask_all_at_once(answers, url, batch):
    """The command would ask about a few groups at a time, and whoever replies would wait for each."""
    settings = Settings(
        "llm", llm_url=url, llm_model="replayed", llm_batch=batch, llm_concurrency=100, llm_timeout=86_400
    )
    groups = defaultdict(list)
    for response in read_file(str(answers), ReadOptions(), Pseudonymizer(b"a key for benchmarks")).responses:
        groups[response.key].append(response)
    system = load_system(settings)
    started = [system.start(Group.of(key, responses)) for key, responses in groups.items()]
    return [finish().summary for finish in started]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--exchange", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--groups", type=int, default=40)
    parser.add_argument("--batch", type=int, default=Settings().llm_batch)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    answers = choose_groups(options.corpus, options.out / "corpus", options.groups, options.seed)
    url = start_server(options.exchange)
    summaries = ask_all_at_once(answers, url, options.batch)
    requests = Usage.total(summary.usage for summary in summaries).llm_requests
    failed = sum(isinstance(summary, Failed) for summary in summaries)
    print(f"{len(summaries)} groups, {failed} failed, {requests} requests")
    flags = ["--system", "llm", "--llm-url", url, "--llm-model", "replayed", "--llm-batch", options.batch]
    muddypoint("summarize", answers, "--out", options.out / "store", *flags)


if __name__ == "__main__":
    main()
