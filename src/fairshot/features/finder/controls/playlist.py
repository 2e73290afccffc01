"""One playlist: watching it, putting it in order, trimming and annotating its clips, and taking it away."""

from functools import partial
from typing import Any

import streamlit as st

from fairshot import spreadsheet, tables
from fairshot.datasets import videos
from fairshot.datasets.dataset import Dataset
from fairshot.features.finder.analysis import cutting, playlists, timelines
from fairshot.features.finder.controls import sequences, video
from fairshot.features.finder.views import playlist as views
from fairshot.presentation.view import View
from fairshot.roles import Right
from fairshot.spelling import safe_name
from fairshot.ui import address, choices, deleting, draw, progress, session, share, text
from fairshot.workspace.people import access
from fairshot.workspace.records.saved import Clip, Playlist

_CLIP, _ALL, _CUTTING = "clip", "play_all", "_cutting"


def page(dataset: Dataset) -> None:
    if not (known := {it.name: it for it in dataset.saved(Playlist)}):
        said = "There is no playlist yet. Add clips from the Finder, or from any number that has them."
        progress.empty_state(said, "finder", "Open the Finder")
        return
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        playlist = known[choices.one_word("Playlist", known, pin=True, resets=[_CLIP])]
        if playlist.clips:
            _exports(dataset, playlist)
        deleting.button(
            playlist.name, f"playlist {playlist.name}", partial(_delete, dataset, playlist), "Its links stay open."
        )
    view = views.overview(dataset, playlist)
    with top:
        draw.answer(view)
    if not playlist.clips:
        return
    share.playlist(dataset, playlist.name, lambda: (playlist, videos.attached(dataset.workspace, dataset.id)))
    with st.container():
        _film(dataset, playlist)
    at = next((at for at, it in enumerate(playlist.clips) if it.id == address.last(_CLIP)), 0)
    listed, chosen = st.columns(2, gap="large")
    with listed:
        draw.blocks(view, on_pick=partial(address.put, _CLIP, resets=[_ALL]))
        if session.may(Right.EDIT):
            _edit(dataset, playlist, at)
    with chosen:
        _watch(dataset, playlist, at)


def _delete(dataset: Dataset, playlist: Playlist) -> None:
    dataset.delete(playlist)
    address.put("playlist", resets=[_CLIP])


def _exports(dataset: Dataset, playlist: Playlist) -> None:
    rows, name = timelines.timed(dataset, playlist.clips), safe_name(playlist.name)
    sequences.sportscode_button(lambda: rows, playlist.name, rows["timeline"].nunique() > 1)
    content = spreadsheet.to_csv(timelines.table(rows)).encode("utf-8-sig")
    st.download_button(
        "Times as CSV", content, f"{name}.csv", on_click="ignore", type="tertiary", icon=":material/download:"
    )
    asked, why = {_CUTTING: playlist}, "Of the clips that have video, with their titles and notes, and without sound."
    st.button(
        "Cut one MP4",
        help=why,
        on_click=st.session_state.update,
        args=(asked,),
        icon=":material/content_cut:",
        disabled=not rows["video"].any(),
    )


def _film(dataset: Dataset, playlist: Playlist) -> None:
    if st.session_state.get(_CUTTING) == playlist:
        with progress.guarded(give_up=partial(st.session_state.update, {_CUTTING: None})):
            film, name = cutting.film(dataset, playlist.clips), f"{safe_name(playlist.name)}.mp4"
            st.download_button(
                "Download the MP4", partial(cutting.content, film), name, "video/mp4", on_click="ignore", type="primary"
            )


def _watch(dataset: Dataset, playlist: Playlist, at: int) -> None:
    clip, edit = playlist.clips[at], partial(playlists.edit, dataset, playlist, playlist.clips[at].id)
    text.paragraph(f"{at + 1}. {clip.title}", "title")
    text.caption(f"{clip.when} ({views.times(clip)})")
    if clip.note and clip.noted_by and access.is_club(dataset.workspace):
        text.caption(f"Note by {clip.noted_by}: {clip.note}")
    marks = {"Start here": lambda at_s: edit(start_s=at_s), "End here": lambda at_s: edit(end_s=at_s)}
    with st.container():
        through = choices.yes_no("Play the rest too", _ALL)
        clips, asked = playlist.clips[at:] if through else [clip], through or address.last(_CLIP) is not None
        if not video.watch(dataset, clips, asked, marks if session.may(Right.EDIT) and not through else None):
            video.offer(dataset, clip.match_id, clip.period)
    if chart := views.drawings(dataset, (clip,))[0]:
        draw.blocks(View(dataset, "", blocks=[chart]))


def _edit(dataset: Dataset, playlist: Playlist, at: int) -> None:
    """Each box is saved as it is left."""
    clip: Clip = playlist.clips[at]
    kick_off_s = 60 * tables.KICK_OFF_MINUTE[clip.period]

    def box(field: str, shown: object) -> dict[str, Any]:
        key = f"clip {field} {playlist.name} {clip.id} {shown}"

        def save() -> None:
            value = st.session_state[key]
            if field == "place":
                playlists.move(dataset, playlist, clip.id, value - 1)
                address.put(_CLIP, clip.id)
            else:
                changed = (videos.seconds(value) or 0) - kick_off_s if field.endswith("_s") else value.strip()
                playlists.edit(dataset, playlist, clip.id, **{field: changed})

        return {"value": shown, "key": key, "on_change": progress.careful("clip", save)}

    with st.container(border=True):
        st.text_input("Title of the clip", max_chars=playlists.LONGEST_TITLE, **box("title", clip.title))
        st.text_area("Note", height=80, max_chars=playlists.LONGEST_NOTE, **box("note", clip.note))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for field, label in (("start_s", "From"), ("end_s", "To")):
                shown = videos.clock(kick_off_s + getattr(clip, field))
                st.text_input(label, help="On the match clock.", width=90, **box(field, shown))
            st.number_input("Place", 1, len(playlist.clips), width=130, **box("place", at + 1))
            remove = partial(playlists.remove, dataset, playlist, clip.id)
            deleting.button(f"the clip {clip.title}", f"clip {clip.id}", remove, label="Remove")
        progress.refusal("clip")
