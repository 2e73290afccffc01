"""Navigation and server wiring. Start it with `fairshot`, or with `streamlit run app.py`."""

import sys
from pathlib import Path

import streamlit as st

if (source := Path(__file__).parent / "src").is_dir():  # a checkout runs without being installed
    sys.path.insert(0, str(source))

from fairshot.shell import gate, launch


def main() -> None:
    from fairshot.features import declaration
    from fairshot.shell import frame

    frame.show(Path(__file__).parent / "pages", declaration.installed())


def explain(error: Exception) -> bool:
    from fairshot.ui import progress

    return progress.explain(error)


app = st.App(
    main, middleware=gate.middleware(launch.workspace_or_exit()), lifespan=launch.welcome, on_script_error=explain
)
