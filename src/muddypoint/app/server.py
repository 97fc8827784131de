"""Start and stop the app."""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import platformdirs
import waitress

from muddypoint.app.guarding import LOOPBACK, Guard
from muddypoint.app.routes import MAX_UPLOAD_BYTES, create_app
from muddypoint.app.workspace import Workspace
from muddypoint.errors import MuddypointError


def default_store() -> Path:
    """In a folder that other users of the machine cannot open."""
    folder = platformdirs.user_data_path("muddypoint", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / "store"


class Server:
    """Listens from the start, on a free port if `port` is 0, and answers once `run` is called."""

    def __init__(self, workspace: Workspace, port: int = 0) -> None:
        self._workspace, self._guard = workspace, Guard(create_app(workspace))
        try:
            self._server = waitress.create_server(
                self._guard, host=LOOPBACK, port=port, threads=6, max_request_body_size=2 * MAX_UPLOAD_BYTES
            )
        except OSError as error:
            raise MuddypointError(f"cannot listen on port {port}: {error.strerror}") from None
        self._origin = f"http://{LOOPBACK}:{self._server.effective_port}"
        self.link = f"{self._origin}/{self._guard.secret}/"

    def open_browser(self) -> None:
        # Some browsers do not return until they are closed.
        link = f"{self._origin}/{self._guard.ticket}"
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    def run(self) -> None:
        """Until Ctrl-C."""
        threading.Thread(target=self._warm_up, daemon=True).start()
        self._server.run()

    def _warm_up(self) -> None:
        # The first upload meets the same error, and shows it in the browser.
        with suppress(MuddypointError):
            self._workspace.warm_up()
