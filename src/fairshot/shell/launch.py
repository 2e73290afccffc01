"""Starting the server, and greeting the analyst however it was started."""

import logging
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import streamlit as st
from streamlit import config

from fairshot.datasets import pruning
from fairshot.errors import FairshotError, StorageFault, is_foreseen
from fairshot.features.feeds import schedule
from fairshot.shell import ahead
from fairshot.workspace import Workspace, address, leftovers
from fairshot.workspace.jobs import board
from fairshot.workspace.people import access, keys


def start(host: str | None, port: int | None, public_url: str | None, no_browser: bool) -> int:
    from streamlit.web import cli

    workspace = Workspace.open()  # here, so that a workspace that cannot be opened is one clear message
    if public_url is not None:
        address.set_public_url(workspace, public_url)
    package = Path(__file__).parents[1]
    app = package / "_app" / "app.py" if (package / "_app").is_dir() else package.parents[1] / "app.py"
    flags = {"--server.address": host, "--server.port": port, "--server.headless": no_browser or None}
    options = [f"{flag}={value}" for flag, value in flags.items() if value is not None]
    cli.main(["run", str(app), *options], prog_name="streamlit", standalone_mode=False)
    return 0


def workspace_or_exit() -> Workspace:
    """Under `streamlit run`, nothing else stands between a refusal and a traceback."""
    try:
        return Workspace.open()
    except FairshotError as error:
        print(f"fairshot: {error}", file=sys.stderr)
        raise SystemExit(2) from None


@asynccontextmanager
async def welcome(_app: st.App) -> AsyncIterator[None]:
    """Clears up after the last run, prints the signed-in address and opens the browser on it."""
    workspace, listens_on = Workspace.open(), st.get_option("server.address")
    everywhere = {"0.0.0.0": "127.0.0.1", "::": "::1"}
    logging.getLogger("streamlit.error_util").addFilter(_is_our_own_fault)
    leftovers.clear_at_start(workspace)
    with suppress(StorageFault):  # on a full disk the app still starts, to show what is stored
        address.record_start(
            workspace, _url(socket.gethostname().lower() if listens_on in everywhere else listens_on), listens_on
        )
        board.forget_mishaps(workspace)
    pruning.prune_in_background(workspace)
    url, said = f"{_url(everywhere.get(listens_on, listens_on))}/", "A browser that has signed in before can open it"
    with suppress(StorageFault):
        # What is printed can end up in a service's log, which others read, so this key does not last.
        lasts, lasts_s = ("an hour", 3600) if access.is_club(workspace) else ("a week", 7 * keys.DAY_S)
        url += f"?key={keys.make(workspace, lasts_s)}"
        said = f"This address signs you in. Use it within {lasts}, and keep it to yourself"
    print(f"\n  Fairshot is running. {said}:\n\n  {url}\n", flush=True)
    print(f"  Links for coaches start with {address.base_url(workspace)}\n", flush=True)
    if _wants_browser():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    with schedule.running(workspace), ahead.running(workspace):
        yield


def _is_our_own_fault(record: logging.LogRecord) -> bool:
    """Streamlit logs a traceback for any error in a button's callback, even one that the page has explained."""
    return not (record.exc_info and record.exc_info[1] and is_foreseen(record.exc_info[1]))


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}"


def _wants_browser() -> bool:
    """Our own config file says headless to keep Streamlit quiet. Only a flag or a variable really asks for it."""
    if st.get_option("server.headless") and not config.get_where_defined("server.headless").endswith(".toml"):
        return False
    # Without a screen, `webbrowser` would take over the terminal with a text browser.
    return sys.platform != "linux" or any(name in os.environ for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
