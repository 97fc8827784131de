"""Layout and printing in the system's Firefox, driven by WebDriver BiDi. Run by .ci/steps/browser.sh."""

import base64
import io
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from muddypoint import report

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """A function that sends a command to Firefox's one tab, and returns its result."""
    from websockets.sync.client import connect

    program, profile = shutil.which("firefox-esr") or "firefox", tmp_path_factory.mktemp("profile")
    command = [program, "--headless", "--offline", "--profile", profile, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:

                def send(method, **params):
                    socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                    reply = json.loads(socket.recv())
                    assert reply["type"] == "success", reply
                    return reply["result"]

                send("session.new", capabilities={})
                tab = send("browsingContext.create", type="tab")
                yield lambda method, **params: send(method, **tab, target=tab, **params)
        finally:
            process.terminate()


def visit(firefox, pages, course, width, fragment=""):
    firefox("browsingContext.setViewport", viewport={"width": width, "height": 800})
    url = Path(report.page_path(pages, course)).as_uri() + fragment
    firefox("browsingContext.navigate", url=url, wait="complete")
    return lambda script: firefox("script.evaluate", expression=script, awaitPromise=True)["result"]["value"]


@pytest.mark.parametrize("width", [1280, 390])
def test_nothing_overflows(firefox, pages, tricky_texts, width):
    for course in ("full", tricky_texts[1]):
        value = visit(firefox, pages, course, width)
        value("!!document.querySelectorAll('details').forEach(details => details.open = true)")
        assert value("document.documentElement.scrollWidth") <= width
        assert value("document.querySelector('.top nav').offsetHeight") > 0


def test_a_slide_fills_the_screen_alone(firefox, pages):
    value = visit(firefox, pages, "full", 1280, "#present-lecture-8")
    assert value("document.querySelector('.deck:target .slide').offsetHeight") == 800
    assert value("document.querySelector('main').offsetHeight") == 0


def test_the_latest_lecture_prints_on_one_sheet(firefox, pages):
    from pypdf import PdfReader

    visit(firefox, pages, "full", 1280)
    (sheet,) = PdfReader(io.BytesIO(base64.b64decode(firefox("browsingContext.print")["data"]))).pages
    assert "What was interesting?" in sheet.extract_text()
