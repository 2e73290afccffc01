"""What every link depends on: the public address and the logos."""

from functools import partial

import streamlit as st

from fairshot import tables
from fairshot.presentation.reports import logos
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
    with st.expander("Logos"):
        text.caption("They go on reports made from now on. A provider's goes on those with its data.")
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
