"""Saying how a file's accented letters were read, and offering another way."""

import hashlib

import streamlit as st

from fairshot.ingest.files import encodings, workbooks
from fairshot.presentation import wording
from fairshot.ui import text


def encoding_for(file_name: str, content: bytes) -> str | None:
    """For a small file that is not kept in the workspace. None until the analyst chooses."""
    key = f"_encoding {hashlib.sha256(content).hexdigest()}"
    if not workbooks.is_binary(content):
        read = encodings.decode(content, st.session_state.get(key))
        if read.encoding and (chosen := other_encoding(file_name, read.encoding, read.accented, key)):
            st.session_state[key] = chosen
            st.rerun()
    return st.session_state.get(key)


def other_encoding(file_name: str, encoding: str, accented: str, key: str) -> str | None:
    """Says which was used, and returns another once the analyst asks for it."""
    text.paragraph(wording.encoding_used(file_name, encoding, accented))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices, names = list(encodings.CHOICES), encodings.CHOICES.__getitem__
        chosen = st.selectbox("Read it as", choices, choices.index(encoding), names, f"encoding {key}", width=320)
        return chosen if st.button("Read it again", f"read again {key}", disabled=chosen == encoding) else None
