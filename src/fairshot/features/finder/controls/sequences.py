"""The list of what was found, the chosen sequence beside it, and where they can be taken."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from fairshot import spreadsheet
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.finder.analysis import finding, playlists, timelines
from fairshot.features.finder.analysis.finding import Found
from fairshot.features.finder.controls import builder, video
from fairshot.features.finder.views import found as views
from fairshot.features.finder.views import wording
from fairshot.presentation.view import View
from fairshot.presentation.wording import count
from fairshot.questions import Question
from fairshot.roles import Right
from fairshot.spelling import safe_name
from fairshot.ui import address, choices, draw, session, text
from fairshot.workspace.records import saved
from fairshot.workspace.records.saved import Clip, Playlist

_MOST_EXPORTED = 20_000
_ADDED, _LAST_PLAYLIST = "_clips_added", "_last_playlist"


def found(dataset: Dataset, asked: Question) -> Found:
    """The answer to the question, or the moves that are like one of its sequences."""
    if len(like := address.get(builder.LIKE)) != 2:
        return finding.find(dataset, asked)
    with st.container(horizontal=True, vertical_alignment="center"):
        back = partial(address.put, builder.LIKE, resets=[builder.CLIP])
        st.button("Back to the question", on_click=back, icon=":material/arrow_back:")
        team = asked.steps[0].of("team")
        anyone = not team or choices.yes_no("By any team", "anyone")
    return finding.like(dataset, like[0], like[1], () if anyone else team)


def show(result: Found, rows: pd.DataFrame, view: View) -> list[View]:
    """The evidence. Returns the view of the chosen sequence, if there is one."""
    pick = partial(address.put, builder.CLIP)
    draw.blocks(view, view.blocks[:-1] if len(rows) else None, pick)
    if rows.empty:
        return []
    plays, asked = result.plays, address.last(builder.CLIP)
    named = np.flatnonzero(np.isin(result.steps[:, 0], plays.rows_of((asked,)) if asked else []))
    at = named[0] if len(named) else rows["at"].iloc[0]
    one = views.sequence(plays, result.first[at], result.last[at], result.steps[at, 0])
    clip = playlists.clips(result, np.array([at]))
    listed, chosen = st.columns(2, gap="large")
    with listed:
        draw.blocks(view, view.blocks[-1:], pick)
        with st.container(horizontal=True, vertical_alignment="center"):
            title = wording.title(plays, result.question)
            every = partial(_every, result, playlists.MOST_CLIPS)
            _add(plays.dataset, f"Add all {len(result.steps):,}", "all", every, title)
            _downloads(result, title)
    with chosen:
        if asked and not len(named):
            text.note(
                "The sequence that the address names is not among these. This is the first of the list.", "warning"
            )
        draw.answer(one)
        with st.container():
            if clip and not video.watch(plays.dataset, clip, play=bool(len(named))):
                video.offer(plays.dataset, clip[0].match_id, clip[0].period)
        with st.container(horizontal=True):
            if clip:
                _add(plays.dataset, "Add to a playlist", "one", lambda: clip, title)
            if clip and plays.matches["full"].any():
                alike = partial(address.put, builder.LIKE, *clip[0].action_ids, resets=[builder.CLIP])
                st.button("More like this", f"like {clip[0].id}", on_click=alike, icon=":material/join_inner:")
        draw.blocks(one)
    return [one]


def sportscode_button(rows: Callable[[], pd.DataFrame], title: str, several: bool) -> None:
    """Coding tools take one edit list for each video."""
    write, ending = (timelines.sportscode_files, "zip") if several else (timelines.sportscode, "xml")
    why = (
        "A file for each video, in a zip. " * several
        + "Without a marked video, times run from the kick-off with no interval."
    )
    _download("Sportscode XML", lambda: write(rows(), title), f"{safe_name(title)[:80]}.{ending}", why)


def _download(label: str, content: Callable[[], bytes], name: str, why: str | None = None) -> None:
    st.download_button(label, content, name, help=why, on_click="ignore", type="tertiary", icon=":material/download:")


def _downloads(result: Found, title: str) -> None:
    dataset = result.plays.dataset
    if len(result.steps) <= _MOST_EXPORTED:
        stretches = np.unique(result.plays.column("stretch")[result.steps[:, 0]], return_index=True)[1]
        several = timelines.timed(dataset, playlists.clips(result, stretches[:5]))["timeline"].nunique() > 1
        sportscode_button(lambda: timelines.timed(dataset, playlists.clips(result)), title, several)
    _download("All as CSV", lambda: spreadsheet.to_csv(finding.table(result)).encode("utf-8-sig"), "sequences.csv")


def _every(result: Found, most: int) -> list[Clip]:
    if len(result.steps) > most:
        raise FairshotError(f"A playlist holds {most} clips, and these are {len(result.steps):,}. Narrow the question.")
    return playlists.clips(result)


def _add(dataset: Dataset, label: str, which: str, clips: Callable[[], Sequence[Clip]], title: str) -> None:
    if not session.may(Right.EDIT):
        return
    names, key = [it.name for it in dataset.saved(Playlist)], f"playlist for {which}"
    last = st.session_state.get(_LAST_PLAYLIST)
    options = list(dict.fromkeys([*([last] if last in names else []), title[: saved.LONGEST_NAME].strip(), *names]))
    key += f" {hash(tuple(options))}"

    def add() -> None:
        name = st.session_state[_LAST_PLAYLIST] = st.session_state[key] or ""
        try:
            added = playlists.add(dataset, name, clips())
            said = f"Added {count(added, 'clip')} to {name}." if added else f"Already in {name}.", "success"
        except FairshotError as error:
            said = str(error), "error"
        st.session_state[_ADDED] = which, *said

    with st.popover(label, icon=":material/playlist_add:", key=f"add {which}"), st.container(width=380):
        st.selectbox("Playlist", options, key=key, accept_new_options=True, help="Type a name for a new one.")
        st.button("Add", f"add {which} now", on_click=add, type="primary")
        if (said := st.session_state.get(_ADDED)) and said[0] == which:
            text.note(*st.session_state.pop(_ADDED)[1:])
