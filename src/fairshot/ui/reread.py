"""Reading a file of the dataset in another way. A wrong mapping or encoding may show only once it is used."""

import hashlib

import streamlit as st

from fairshot.analysis import mapping_step, own_table
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.export import safe_name
from fairshot.analysis.own_table import OwnTable
from fairshot.ingest import encodings, workbooks
from fairshot.ui import text, upload
from fairshot.views import data


def mappings(dataset: Dataset) -> None:
    sheets = mapping_step.own_sheets(dataset).set_index("source")
    if sheets.empty or upload.under_way():
        return
    with st.expander("Own sheets and their mappings"), st.container(horizontal=True, vertical_alignment="bottom"):
        file = sheets.loc[st.selectbox("Sheet", list(sheets.index), format_func=sheets["file"].__getitem__)]
        if st.button("Change its mapping"):
            upload.start(mapping_step.map_again(dataset, file))
        name = f"{safe_name(file['file'].rpartition('/')[2])} mapping.json"
        st.download_button(
            "Mapping for the command line", mapping_step.mapping_of(dataset, file).for_people(), name, on_click="ignore"
        )


def accents(dataset: Dataset) -> None:
    files = dataset.table("files").dropna(subset="encoding").sort_values("batch", ascending=False).set_index("source")
    if files.empty or upload.under_way():
        return
    with st.expander("Accented letters", expanded=files["batch"].iloc[0] == dataset.table("files")["batch"].max()):
        several = len(files) > 1
        source = (
            st.selectbox("File", list(files.index), format_func=files["file"].__getitem__)
            if several
            else files.index[0]
        )
        file = files.loc[source]
        if chosen := _other_encoding(file["file"], file["encoding"], file["accented"], source):
            upload.start(mapping_step.with_encoding(dataset, file, chosen))


def accents_of_table(table: OwnTable) -> None:
    read = table.read()
    if read.encoding and (chosen := _other_encoding(table.kept.name, read.encoding, read.accented, table.dataset.id)):
        own_table.with_encoding(table, chosen)
        st.rerun()


def encoding_for(file_name: str, content: bytes) -> str | None:
    """For a small file that is not kept in the workspace. None until the analyst chooses."""
    key = f"_encoding {hashlib.sha256(content).hexdigest()}"
    if not workbooks.is_binary(content):
        read = encodings.decode(content, st.session_state.get(key))
        if read.encoding and (chosen := _other_encoding(file_name, read.encoding, read.accented, key)):
            st.session_state[key] = chosen
            st.rerun()
    return st.session_state.get(key)


def _other_encoding(file_name: str, encoding: str, accented: str, key: str) -> str | None:
    """Says which was used, and returns another once the analyst asks for it."""
    text.paragraph(data.encoding_used(file_name, encoding, accented))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices, names = list(encodings.CHOICES), encodings.CHOICES.__getitem__
        chosen = st.selectbox("Read it as", choices, choices.index(encoding), names, f"encoding {key}", width=320)
        return chosen if st.button("Read it again", f"read again {key}", disabled=chosen == encoding) else None
