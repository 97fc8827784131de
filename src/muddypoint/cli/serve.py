"""`muddypoint serve`"""

import click

from muddypoint.cli.terminal import inert


@click.command()
@click.argument("store", required=False)
@click.option(
    "--config", metavar="FILE", help="Use this config's store, model, glossary and reading options."
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="On loopback.  [default: a free one]")
@click.option("--browser/--no-browser", default=True, help="Open the app in a browser.  [default: open it]")
def serve(store: str | None, config: str | None, port: int, browser: bool) -> None:
    """Add answers, read and correct the bullets, and present them, in your browser.

    With no STORE, one in your data folder is used. Only this machine can reach the app, and only by the
    link that is printed.
    """
    from muddypoint.app.server import Server, default_store
    from muddypoint.app.workspace import Workspace
    from muddypoint.config import load_config

    if store is not None and config:
        raise click.UsageError("give a STORE or --config, which names its own store, but not both")
    if config:
        workspace = Workspace.of(load_config(config))
    else:
        workspace = Workspace(default_store() if store is None else store)
    server = Server(workspace, port)
    click.echo(f"Store: {inert(str(workspace.store))}\nOpen {server.link}\nPress Ctrl-C to stop.")
    if browser:
        server.open_browser()
    server.run()
