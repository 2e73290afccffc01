"""Reading a file of the dataset in another way. A wrong mapping or encoding may show only once it is used."""

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.features.data.analysis import mapping_step
from fairshot.features.data.controls import upload
from fairshot.spelling import safe_name
from fairshot.ui.asking.encoding import other_encoding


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
        if chosen := other_encoding(file["file"], file["encoding"], file["accented"], source):
            upload.start(mapping_step.with_encoding(dataset, file, chosen))
