"""Correcting, renaming, exporting and deleting a dataset."""

from dataclasses import replace
from datetime import datetime
from functools import partial

import streamlit as st

from fairshot import spelling
from fairshot.datasets import first_start
from fairshot.datasets.dataset import Dataset
from fairshot.features.data.analysis import contents, editing, export
from fairshot.features.data.views import data
from fairshot.roles import Right
from fairshot.ui import deleting, progress, session, text
from fairshot.ui.asking import keeping
from fairshot.workspace.people import access, members
from fairshot.workspace.records import datasets, deleted


def season_editor(dataset: Dataset) -> None:
    if dataset.table("matches").empty:
        return
    seasons = contents.seasons(dataset)
    text.paragraph("Competitions and seasons", "title")
    text.caption("From the files, or proposed from their names. Double-click a competition or a season to correct it.")
    edited = st.data_editor(
        seasons.drop(columns="match_ids"),
        hide_index=True,
        disabled=["files", "teams", "matches", "first_day", "last_day"],
        column_config={
            "competition": st.column_config.TextColumn("Competition", required=True, max_chars=80),
            "season": st.column_config.TextColumn("Season", required=True, max_chars=40),
            "files": "From",
            "teams": "Teams",
            "matches": "Matches",
            "first_day": st.column_config.DateColumn("First match", format="YYYY-MM-DD"),
            "last_day": st.column_config.DateColumn("Last match", format="YYYY-MM-DD"),
        },
        placeholder="–",
        key=f"seasons {dataset.id} {dataset.version}",
    )
    changed = edited[(edited[["competition", "season"]] != seasons[["competition", "season"]]).any(axis=1)]
    if st.button("Save the corrections", disabled=changed.empty):
        editing.relabel(
            dataset, [(seasons["match_ids"][row.Index], row.competition, row.season) for row in changed.itertuples()]
        )
        st.rerun()


def history(dataset: Dataset) -> None:
    with st.expander("History: undo an upload or a correction", key="history"):
        name_of = access.names(dataset.workspace) if access.is_club(dataset.workspace) else None
        for entry in reversed(editing.history(dataset)):
            with st.container(horizontal=True, vertical_alignment="center"):
                when = f"{datetime.fromtimestamp(entry.made_at):%d %b %Y, %H:%M}"
                when += f", by {name_of(entry.made_by)}" if name_of else ""
                text.paragraph(f"{when}. {data.describe(entry.change)}{' (undone)' * entry.undone}")
                st.button(
                    "Redo" if entry.undone else "Undo",
                    f"undo {entry.number} {entry.undone}",
                    on_click=editing.set_undone,
                    args=(dataset, entry.number, not entry.undone),
                )


def actions(dataset: Dataset | None) -> None:
    runner = session.runner()
    with st.container(horizontal=True):
        if dataset:
            _rename(dataset)
            where = dataset.workspace, dataset.id
            keeping.who_sees(dataset.id, members.readers(*where), partial(members.keep_dataset_to, *where), Right.EDIT)
        if dataset and session.may(Right.ADMIN):
            st.download_button(
                "Export",
                lambda: export.archive(dataset.with_runner(replace(runner, in_background=False)).reloaded()),
                f"{spelling.safe_name(dataset.name)}.zip",
                "application/zip",
                help="A zip of the tables and of your original files. Uploading it brings the dataset back.",
                on_click="ignore",
                icon=":material/download:",
            )
            _delete(dataset)
        names = datasets.listed(runner.workspace)
        if not any(first_start.holds_simulation(runner, name) for name in names) and st.button(
            "Add the simulated league"
        ):
            session.switch_to(first_start.simulated_league(runner))
            st.rerun()


def _rename(dataset: Dataset) -> None:
    with (
        st.popover("Rename", icon=":material/edit:", key=f"rename {dataset.id} {dataset.name}"),
        st.form(f"rename form {dataset.id}", border=False),
    ):
        name = st.text_input("New name", dataset.name, key=f"name {dataset.id}")
        if st.form_submit_button("Save the name"):
            with progress.guarded():
                session.switch_to(datasets.rename(dataset.workspace, dataset.id, name))
                st.rerun()


def _delete(dataset: Dataset) -> None:
    def delete() -> None:
        deleted.delete_dataset(dataset.workspace, dataset.id, f"the dataset {dataset.name}")
        session.switch_to(next(iter(datasets.listed(dataset.workspace)), ""))

    deleting.button(dataset.name, dataset.id, delete, deleting.with_a_dataset(dataset.workspace, dataset.id))
