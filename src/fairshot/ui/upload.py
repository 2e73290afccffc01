"""The upload form, and what became of the last upload."""

import streamlit as st

from fairshot.analysis import first_start, importing
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.importing import Delivery, ImportReport
from fairshot.errors import FairshotError
from fairshot.ingest import labels
from fairshot.jobs import Unfinished
from fairshot.ui import frame, progress, text
from fairshot.views import data
from fairshot.workspace import datasets

_DELIVERY, _REPORT, _ROUND = "_delivery", "_import_report", "_upload_round"
_REPORTED_ON = "_import_reported_on"
_NEW = ""  # no dataset can have this name
_MOST_PROBLEMS = 10


def upload_form(current: Dataset | None) -> None:
    if delivery := st.session_state.get(_DELIVERY) or importing.held(progress.runner()):
        st.session_state[_DELIVERY] = delivery
        with progress.guarded(give_up=_let_go):
            _finish(delivery)
        return
    if report := st.session_state.get(_REPORT):
        # It describes the dataset as it was straight after the import, and goes once that has changed.
        now = (current.id, current.name, current.changes) if current else None
        if st.session_state.setdefault(_REPORTED_ON, now) == now:
            _show_report(report)

    runner, turn = progress.runner(), st.session_state.get(_ROUND, 0)
    files = st.file_uploader(
        "Upload StatsBomb JSON (events, line-ups, matches), Understat CSV (shots, players), tables of totals, or zips",
        accept_multiple_files=True,
        key=f"files {turn}",
        on_change=lambda: st.session_state.pop(_REPORT, None),
    )
    if not files:
        return
    taken = datasets.listed(runner.workspace)
    options = [_NEW, *(name for name in taken if not first_start.holds_simulation(runner, name))]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = options.index(current.name) if current and current.name in options else 0
        name = st.selectbox("Add to", options, default, lambda option: option or "A new dataset", width=300)
        if is_new := name == _NEW:
            name = st.text_input(
                "Name of the new dataset", _proposed_name([file.name for file in files], list(taken)), width=300
            )
        pressed = st.button("Import", type="primary")
    if pressed and is_new and datasets.find(runner.workspace, name):
        text.note(f"There is already a dataset called {name}. Choose it under “Add to”, or use another name.", "error")
    elif pressed:
        with progress.guarded():
            delivery = importing.deliver(runner, name, ((file.name, file) for file in files))
            importing.hold(runner, delivery)
            st.session_state.update({_DELIVERY: delivery, _ROUND: turn + 1})
            _finish(delivery, started=True)


def _finish(delivery: Delivery, started: bool = False) -> None:
    try:
        report = importing.import_delivery(progress.runner(), delivery)
    except Unfinished:
        if started:
            st.rerun()  # the job is under way, and the form can go
        raise
    except FairshotError:
        _let_go()
        raise
    _let_go()
    st.session_state.pop(_REPORTED_ON, None)
    st.session_state[_REPORT] = report
    if report.files_read:
        frame.switch_to(report.dataset_name)
    st.rerun()


def _let_go() -> None:
    runner, delivery = progress.runner(), st.session_state.pop(_DELIVERY)
    importing.discard(runner, delivery)
    if importing.held(runner) == delivery:
        importing.hold(runner, None)


def _show_report(report: ImportReport) -> None:
    if report.files_read:
        text.note(data.import_summary(report), "success")
    if report.problems:
        lead = "These were left out:" if report.files_read else "Nothing was imported, and nothing has changed."
        more = len(report.problems) - _MOST_PROBLEMS
        text.note(
            "\n".join([lead, *report.problems[:_MOST_PROBLEMS], *([f"And {more:,} more."] * (more > 0))]), "error"
        )


def _proposed_name(file_names: list[str], taken: list[str]) -> str:
    """What the files' names agree on, as in "Premier League 2018/2019"."""
    parts = [set(map(propose, file_names)) - {None} for propose in (labels.competition_from, labels.season_from)]
    name = " ".join(str(found.pop()) for found in parts if len(found) == 1) or "My matches"
    return next(free for n in range(1, len(taken) + 2) if (free := f"{name} ({n})" if n > 1 else name) not in taken)
