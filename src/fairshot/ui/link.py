"""A link that has been made: its address, its QR code and its file."""

import gzip
import io
import re
from datetime import datetime

import segno
import streamlit as st

from fairshot.spelling import safe_name
from fairshot.ui import text
from fairshot.workspace import Workspace, address
from fairshot.workspace.records import links
from fairshot.workspace.records.links import Link


def show_link(workspace: Workspace, link: Link, place: str = "") -> None:
    """`place` tells apart two showings of one link on a page."""
    url, code = address.link_url(workspace, link.token), io.BytesIO()
    segno.make(url).save(code, kind="png", scale=4)
    with st.container(horizontal=True):
        st.image(code.getvalue(), width=132, output_format="PNG", alt="QR code of the link")
        with st.container():
            st.code(url, language=None, wrap_lines=True)
            text.caption(f"Expires on {datetime.fromtimestamp(link.expires_at):%d %b %Y}.")
            if link.kind == links.REPORT:
                st.download_button(
                    "Download the file",
                    lambda: _file(workspace, link),
                    f"{safe_name(link.title)}.html",
                    "text/html",
                    f"file {place} {link.token}",
                    on_click="ignore",
                    icon=":material/download:",
                )


def reach_note(workspace: Workspace) -> None:
    if obstacle := address.reach(workspace):
        text.note(obstacle, "warning")


def _file(workspace: Workspace, link: Link) -> bytes:
    """Without its players: clips play only from the link."""
    opened = links.open_link(workspace, link.token)
    return re.sub(rb"<video [^>]*></video>", b"", gzip.decompress(opened.gzipped)) if opened else b""
