"""Let in only the browser that was given the start-up link.

The secret is the first part of every address. A cookie would not do, since a browser sends it to every port
of the machine.
"""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug import Request, Response
from werkzeug.utils import redirect

LOOPBACK = "127.0.0.1"
_NO_SECRET = "Open the link that `muddypoint serve` printed. It is a new one each time."


class Guard:
    """`ticket` redirects to the secret address, once.

    The browser is started with the ticket, because other users of the machine can read its command line.
    """

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self.secret = secrets.token_urlsafe(24)
        self.ticket = secrets.token_urlsafe(24)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._destination(environ)(environ, start_response)

    def _destination(self, environ: WSGIEnvironment) -> WSGIApplication:
        headers = Request(environ).headers
        host = headers.get("Host", "")
        if host not in [f"{name}:{environ['SERVER_PORT']}" for name in (LOOPBACK, "localhost")]:
            return _refusal(f"muddypoint answers only at {LOOPBACK} and localhost.")
        from_here = headers.get("Origin", f"http://{host}") == f"http://{host}"
        if not from_here or headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            return _refusal(
                "muddypoint takes no request from another site. Paste its link in the address bar."
            )
        first = (shift_path_info(environ) or "").encode()
        if secrets.compare_digest(first, self.secret.encode()):
            return self._app
        if secrets.compare_digest(first, self.ticket.encode()):
            self.ticket = secrets.token_urlsafe(24)
            return redirect(f"/{self.secret}/")
        return _refusal(_NO_SECRET)


def _refusal(reason: str) -> Response:
    return Response(reason, 403, mimetype="text/plain")
