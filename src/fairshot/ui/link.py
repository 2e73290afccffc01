"""A link that has been made: its address, its QR code and its file."""

import gzip
import io
import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Literal

import segno
import streamlit as st

from fairshot.presentation.reports import formats, sharing
from fairshot.presentation.reports.formats import Format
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
    if link.kind != links.REPORT:
        return
    with st.container(horizontal=True):
        key = f"{place} {link.token}"
        download("Download the file", formats.HTML, link.title, partial(_file, workspace, link), key)
        if sharing.OF_LINKS.has(workspace, link.dataset_id, link.token):  # an earlier Fairshot kept only the page
            for kind in (formats.PDF, formats.SLIDES):
                download(kind.name, kind, link.title, partial(_as, kind, workspace, link), key)


def download(
    label: str,
    kind: Format,
    title: str,
    content: bytes | Callable[[], bytes],
    key: str,
    looks: Literal["primary", "secondary"] = "secondary",
) -> None:
    name, key = safe_name(title) + kind.ending, f"file {kind.ending} {key}"
    st.download_button(
        label, content, name, kind.media_type, key, on_click="ignore", icon=":material/download:", type=looks
    )


def reach_note(workspace: Workspace) -> None:
    if obstacle := address.reach(workspace):
        text.note(obstacle, "warning")


def _as(kind: Format, workspace: Workspace, link: Link) -> bytes:
    document = sharing.OF_LINKS.get(workspace, link.dataset_id, link.token)
    return kind.of(document) if document else b""


def _file(workspace: Workspace, link: Link) -> bytes:
    """Without its players: clips play only from the link."""
    opened = links.open_link(workspace, link.token)
    return re.sub(rb"<video [^>]*></video>", b"", gzip.decompress(opened.gzipped)) if opened else b""
