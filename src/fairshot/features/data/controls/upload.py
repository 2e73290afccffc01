"""The ways to bring files in, and what became of the last ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fairshot.datasets import first_start
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError, StorageFault
from fairshot.features.data.analysis import first_look, importing, mapping_step
from fairshot.features.data.analysis.import_report import ImportReport
from fairshot.features.data.analysis.importing import Delivery
from fairshot.features.data.controls import open_data, sheet_mapping
from fairshot.features.data.views import data
from fairshot.ingest.assembly import labels
from fairshot.spelling import numbered
from fairshot.ui import progress, session, text
from fairshot.workspace import results
from fairshot.workspace.jobs import Unfinished
from fairshot.workspace.records import datasets, deliveries

_DELIVERY, _REPORT, _ROUND = "_delivery", "_import_report", "_upload_round"
_REPORTED_ON, _SWITCHED = "_import_reported_on", "_switched_for"
_NEW = ""  # no dataset can have this name
_MOST_PROBLEMS = 10


def upload_form(current: Dataset | None) -> None:
    if _DELIVERY not in st.session_state and _REPORT not in st.session_state:
        _take_over()
    if delivery := st.session_state.get(_DELIVERY):
        with progress.guarded(give_up=_let_go):
            _finish(delivery)
        return
    if _REPORT in st.session_state:
        _last_report(current)

    runner, turn = session.runner(), st.session_state.get(_ROUND, 0)
    files = st.file_uploader(
        "Upload a provider's files, your own sheet of shots, tables of totals, or zips of them",
        accept_multiple_files=True,
        key=f"files {turn}",
        help="StatsBomb, Opta, Stats Perform, Wyscout, Sportec, Impect, Metrica, WhoScored, Understat, FotMob, "
        "Sofascore, Sportscode, football-data.co.uk, SPADL and FBref. Tables can be CSV, Excel or Parquet.",
        on_change=_drop_report,
    )
    if not files:
        _other_ways()
        return
    taken = datasets.listed(runner.workspace)
    options = [_NEW, *(name for name in taken if not first_start.holds_simulation(runner, name))]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"add to {current and current.id} {[file.file_id for file in files]}"
        if key not in st.session_state:
            st.session_state[key] = current.name if current and _belong_to(current, files) else _NEW
        name = st.selectbox("Add to", options, format_func=lambda option: option or "A new dataset", key=key, width=300)
        if is_new := name == _NEW:
            name = st.text_input(
                "Name of the new dataset", _proposed_name([file.name for file in files], list(taken)), width=300
            )
        pressed = st.button("Import", type="primary")
    if pressed and is_new and datasets.find(runner.workspace, name):
        text.note(f"There is already a dataset called {name}. Choose it under “Add to”, or use another name.", "error")
    elif pressed:
        with progress.guarded():
            start(importing.deliver(runner, name, ((file.name, file) for file in files)))


def _belong_to(dataset: Dataset, files: Sequence[UploadedFile]) -> bool:
    with suppress(Unfinished, FairshotError):
        return first_look.belong_to(dataset, [(file.name, file) for file in files])
    return False


def under_way() -> bool:
    return _DELIVERY in st.session_state


def _other_ways() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Template for your own shots",
            mapping_step.template,
            "shots.csv",
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
        text.caption(
            "x is metres up the pitch, to 105 at the goal line; y is metres from the right touchline, to "
            "68. Any other sheet with an x and a y works too."
        )
    if season := open_data.choose_season():
        with progress.guarded():
            start(importing.order(session.runner(), f"StatsBomb {season.competition} {season.name}"[:80], season))


def _session() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def _take_over() -> None:
    """After a reload or a restart, the import that was under way, or the report that may never have been seen."""
    runner, is_present = session.runner(), runtime.get_instance().is_active_session if runtime.exists() else bool
    with suppress(StorageFault):
        if orphan := importing.take_over(runner, _session(), is_present):
            delivery, shown_on = orphan
            if shown_on is None:
                st.session_state[_DELIVERY] = delivery
            elif _ROUND not in st.session_state:  # or it would be an older one than this browser has seen
                report = importing.import_delivery(runner, delivery)
                st.session_state.update({_REPORT: (delivery.id, report), _REPORTED_ON: shown_on})


def _last_report(current: Dataset | None) -> None:
    """It describes the dataset as it was straight after the import, and goes once that has changed."""
    delivery_id, report = st.session_state[_REPORT]
    now = results.key_for("shown", current and (current.id, current.name, current.changes))
    if _REPORTED_ON not in st.session_state:
        st.session_state[_REPORTED_ON] = now
        with suppress(StorageFault):
            deliveries.mark_shown(session.workspace(), delivery_id, now)
    if st.session_state[_REPORTED_ON] == now:
        _show_report(report)


def _drop_report() -> None:
    st.session_state.setdefault(_ROUND, 0)
    if last := st.session_state.pop(_REPORT, None):
        with suppress(StorageFault):
            deliveries.drop(session.workspace(), last[0])


def start(delivery: Delivery, instead_of: Delivery | None = None) -> None:
    _drop_report()
    importing.hold(session.runner(), delivery, _session())
    if instead_of:
        _forget(instead_of)
    st.session_state.update({_DELIVERY: delivery, _ROUND: st.session_state.get(_ROUND, 0) + 1})
    st.rerun()


def _finish(delivery: Delivery) -> None:
    try:
        report = importing.import_delivery(session.runner(), delivery)
    except StorageFault:
        raise  # the files wait until there is room
    except FairshotError:
        _let_go()
        raise
    if report.files_read and st.session_state.get(_SWITCHED) != delivery.id:
        st.session_state[_SWITCHED] = delivery.id
        session.switch_to(report.dataset_name)
        if report.unmapped:
            st.rerun()
    if report.unmapped and not _map(delivery, report):
        return
    if report.unmapped:  # what the analyst has done without must not be asked about again
        _let_go()
    st.session_state.pop(_DELIVERY, None)
    st.session_state.pop(_REPORTED_ON, None)
    st.session_state[_REPORT] = delivery.id, report
    st.rerun()


def _map(delivery: Delivery, report: ImportReport) -> bool:
    """Whether the analyst does without the sheets that wait."""
    runner, first = session.runner(), report.unmapped[0]
    waiting = [sheet.problem for sheet in report.unmapped]
    _show_report(
        replace(report, problems=[problem for problem in report.problems if problem not in waiting]), final=False
    )
    text.paragraph(f"Describe {first.file}", "headline")
    text.caption(
        f"It goes into {delivery.dataset_name}. Your answers are remembered for the next sheet with these columns."
    )
    mapping = None
    with progress.guarded():
        sheet = mapping_step.sheet_of(runner, delivery, first)
        if first.problem and "--mapping" not in first.problem:
            text.note(first.problem, "warning")
        mapping = sheet_mapping.mapping_form(sheet, delivery.id)
    with st.container(horizontal=True):
        if st.button("Import with this mapping", type="primary", disabled=mapping is None) and mapping:
            following = mapping_step.with_mapping(runner, delivery, report, mapping)
            start(following, instead_of=delivery)
        return st.button(
            "Keep it as it is" if delivery.to_map else "Leave it out" if len(waiting) == 1 else "Leave them out"
        )


def _let_go() -> None:
    _forget(st.session_state.pop(_DELIVERY))


def _forget(delivery: Delivery) -> None:
    runner = session.runner()
    importing.discard(runner, delivery)  # first, since on a full disk that makes the room for the rest
    deliveries.drop(runner.workspace, delivery.id)


def _show_report(report: ImportReport, final: bool = True) -> None:
    if report.files_read:
        whole = final and not (report.problems or report.waiting or report.unknown)
        text.note(data.import_summary(report), "success" if whole else "warning")
    if report.problems:
        lead = (
            "These were left out:"
            if report.files_read or not final
            else "Nothing was imported, and nothing has changed."
        )
        more = len(report.problems) - _MOST_PROBLEMS
        text.note(
            "\n".join([lead, *report.problems[:_MOST_PROBLEMS], *([f"And {more:,} more."] * (more > 0))]), "error"
        )


def _proposed_name(file_names: list[str], taken: list[str]) -> str:
    """What the files' names agree on, as in "Premier League 2018/2019"."""
    parts = [set(map(propose, file_names)) - {None} for propose in (labels.competition_from, labels.season_from)]
    name = " ".join(str(values.pop()) for values in parts if len(values) == 1) or "My matches"
    return next(free for free in numbered(name) if free not in taken)
