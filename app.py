"""Navigation and server wiring. Start it with `fairshot`, or with `streamlit run app.py`."""

import sys
from pathlib import Path

import streamlit as st

if (source := Path(__file__).parent / "src").is_dir():  # a checkout runs without being installed
    sys.path.insert(0, str(source))

from fairshot.shell import gate, launch

# No icons: the browser would fetch the current page's from an outside server.
PAGES = {
    "Start": {"overview": "Overview", "data": "Data"},
    "Performance": {
        "leaderboard": "Leaderboard",
        "player": "Player",
        "shortlist": "Shortlist",
        "matches": "Matches",
        "next_opponent": "Next opponent",
        "kpis": "KPIs",
        "action_values": "Action values",
        "any_sport": "Any sport",
    },
    "Model": {
        "xg_model": "xG model",
        "explain": "Explain",
        "stress_test": "Stress test",
        "team_effects": "Team effects",
    },
    "Trust": {"reliability": "Reliability", "face_validity": "Face validity", "shared_links": "Shared links"},
}


def main() -> None:
    from fairshot.shell import frame

    folder = Path(__file__).parent / "pages"
    menu = {
        group: [st.Page(folder / f"{file}.py", title=title) for file, title in pages.items()]
        for group, pages in PAGES.items()
    }
    frame.run(st.navigation(menu, expanded=True))


def explain(error: Exception) -> bool:
    from fairshot.ui import progress

    return progress.explain(error)


app = st.App(
    main, middleware=gate.middleware(launch.workspace_or_exit()), lifespan=launch.welcome, on_script_error=explain
)
