"""What every link depends on: the public address and the logos."""

from functools import partial

import streamlit as st

from fairshot import tables
from fairshot.presentation.reports import club, logos
from fairshot.ui import deleting, progress, text
from fairshot.workspace import Workspace, address


def public_address(workspace: Workspace) -> None:
    with st.expander("Public address"), st.form("public address", border=False):
        text.caption("The address at which coaches reach this app. Every link is built on it, those made earlier too.")
        url = st.text_input("Address", address.public_url(workspace), placeholder="https://fairshot.club.example")
        if st.form_submit_button("Save the address"):
            with progress.guarded():
                address.set_public_url(workspace, url)
                st.rerun()


def logo_uploads(workspace: Workspace) -> None:
    with st.expander("The club's badge and colours, and providers' logos"):
        text.caption("They go on reports made from now on. A provider's logo goes on those with its data.")
        _club_colours(workspace)
        for owner in logos.owners(list(tables.PROVIDERS)):
            if logo := logos.stored(workspace, owner):
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.image(logo, output_format="PNG", alt=f"{owner} logo")
                    delete, label = partial(logos.delete, workspace, owner), f"Remove the {owner} logo"
                    deleting.button(f"the {owner} logo", f"logo {owner}", delete, "Earlier reports keep it.", label)
            elif file := st.file_uploader(f"{owner} logo", max_upload_size=10):
                with progress.guarded():
                    logos.store(workspace, owner, file.getvalue())
                    st.rerun()


def _club_colours(workspace: Workspace) -> None:
    now = club.on_paper(workspace)
    with st.form(f"club colours {now.main} {now.second}", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            both = st.color_picker("Main colour", now.main), st.color_picker("Second colour", now.second)
            saved = st.form_submit_button("Save the colours")
            cleared = st.form_submit_button("Use Fairshot's", disabled=not club.chosen(workspace))
        text.caption("Charts draw your team in one of them, unless both are too close to black, white or grey.")
        if saved or cleared:
            club.choose(workspace, *(both if saved else ()))
            st.rerun()
