"""Choosing a season of StatsBomb's open data. Nothing is fetched before the analyst asks."""

import os

import streamlit as st

from fairshot.ingest.providers.statsbomb import open_data
from fairshot.ingest.providers.statsbomb.open_data import Season
from fairshot.ui import progress, session, text
from fairshot.workspace.people import access

_SETTING, _SEASONS = "open_data_url", "_open_seasons"


def choose_season() -> Season | None:
    """The season, on the run in which Download is pressed."""
    workspace = session.workspace()
    usual = os.environ.get("FAIRSHOT_OPEN_DATA_URL") or open_data.BASE_URL
    with st.expander("Download StatsBomb's open data"):
        text.paragraph(open_data.TERMS)
        st.markdown(f"[Read the agreement]({open_data.TERMS_URL})")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            address = (
                st.text_input("Address of the data", workspace.setting(_SETTING) or usual, placeholder=usual) or usual
            )
            asked = st.button("List the competitions")
        if asked:
            st.session_state.pop(_SEASONS, None)
            with progress.guarded(), st.spinner("Asking for the list"):
                st.session_state[_SEASONS] = open_data.seasons(address)
                own = "" if address == usual else address
                if own != (workspace.setting(_SETTING) or ""):
                    access.change_setting(workspace, _SETTING, own, "changed the address of the open data")
        if not (seasons := st.session_state.get(_SEASONS)):
            return None
        with st.container(horizontal=True, vertical_alignment="bottom"):
            competition = st.selectbox("Competition", list(dict.fromkeys(season.competition for season in seasons)))
            season = st.selectbox(
                "Season", [it for it in seasons if it.competition == competition], format_func=lambda it: it.name
            )
            return season if st.button("Accept the terms and download", type="primary") else None
