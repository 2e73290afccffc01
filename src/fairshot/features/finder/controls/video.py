"""The player, and attaching a video to a match."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from fairshot import tables
from fairshot.datasets import videos
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.finder.analysis.plays import Plays
from fairshot.presentation.wording import count, told_apart
from fairshot.roles import Right
from fairshot.ui import address, choices, doors, progress, session, text
from fairshot.workspace import video_folders
from fairshot.workspace.records.reviews import Video
from fairshot.workspace.records.saved import Clip

TAB = "Video"
Marks = Mapping[str, Callable[[float], None]]  # by a button's label, what to do with the time in the video
_SCRIPT = Path(__file__).with_name("player.js").read_text("utf-8")
_SHORTFALL_S = 30


def watch(dataset: Dataset, clips: Sequence[Clip], play: bool, marks: Marks | None = None) -> bool:
    """Plays those that have video, and says whether any has. `marks` are given seconds after the first's kick-off."""
    attached, cues, kick_off_s = videos.attached(dataset.workspace, dataset.id), [], 0.0
    for clip in clips:
        reel = videos.reel(attached[clip.match_id], clip.period) if clip.match_id in attached else None
        if not reel or reel.kick_off_s is None:
            continue
        start_s, kick_off_s = max(reel.kick_off_s + clip.start_s, 0), reel.kick_off_s
        if reel.is_address and len(clips) == 1:
            st.link_button("Watch it at its address", reel.link(start_s), icon=":material/open_in_new:")
        if not reel.is_page and _is_there(dataset, reel):
            source = videos.played_from(dataset, clip.match_id, clip.period, reel)
            words = ". ".join(filter(None, (clip.title, clip.note)))
            cues.append({"src": source, "start": start_s, "end": kick_off_s + clip.end_s, "words": words})
    if cues:
        after_kick_off = {label: partial(_shifted, do, kick_off_s) for label, do in (marks or {}).items()}
        _player("clips", cues, play, after_kick_off)
    return bool(cues)


def offer(dataset: Dataset, match_id: str, period: int) -> None:
    """In place of a player."""
    video = videos.attached(dataset.workspace, dataset.id).get(match_id)
    if (not video or videos.reel(video, period).kick_off_s is None) and session.may(Right.EDIT):
        label = "Mark this half's kick-off in the video" if video else "Attach this match's video"
        to = address.choices() | {address.TAB: [TAB], "match": [match_id]}
        doors.page_link("finder", label, "videocam", **to)


def set_up(dataset: Dataset) -> None:
    matches = Plays(dataset).matches.sort_values(["date", "match_id"], ascending=False).set_index("match_id")
    attached = {key: it for key, it in videos.attached(dataset.workspace, dataset.id).items() if key in matches.index}
    text.paragraph(f"Video is attached to {len(attached):,} of {count(len(matches), 'match', 'matches')}.", "headline")
    text.paragraph("Choose the file or give its address, and mark each kick-off once. A file stays where it is.")
    labels = told_apart(matches["match"] + (", " + matches["date"].dt.strftime("%d %b %Y")).fillna(""))
    sources, marking = st.columns([2, 3], gap="large")
    with sources:
        match_id = choices.one_of("Match", labels.mask(labels.index.isin(attached), labels + " · video"), pin=True)
        match, video = matches.loc[match_id], attached.get(match_id)
        starts_s = [0.0, *(match[column] for column in tables.KICK_OFFS.values())]
        periods = 4 if starts_s[2] < match["length_s"] else 2
        _sources(dataset, match_id, video, periods)
    if video:
        with marking:
            _kick_offs(dataset, video, starts_s[:periods])


def _sources(dataset: Dataset, match_id: str, video: Video | None, periods: int) -> None:
    held = [*(video.address, *video.later), *[""] * periods][:periods] if video else [""] * periods
    keys = [f"video source {period} {match_id} {held}" for period in range(periods)]
    labels = ["The match, or its first half", *(f"{name}, if it has its own" for name in videos.PERIODS[1:])]
    in_folders = video_folders.videos(dataset.workspace)

    @partial(progress.careful, "video")
    def attach() -> None:
        videos.attach(dataset, match_id, [st.session_state[key] or "" for key in keys])

    for label, key, source in zip(labels, keys, held, strict=False):
        options = list(dict.fromkeys(filter(None, [source, *in_folders])))
        looks: dict[str, Any] = {"placeholder": "A file, or https://", "accept_new_options": True, "on_change": attach}
        st.selectbox(label, options, 0 if source else None, _file_first, key, **looks)
    progress.refusal("video")
    if video:
        st.button("Take the video off", f"detach {match_id}", on_click=videos.attach, args=(dataset, match_id, [""]))
    named = ", ".join(map(str, video_folders.named(dataset.workspace))) or "none yet"
    text.caption(f"Files come from the video folders: {named}. {video_folders.HOW_TO_NAME}")


def _kick_offs(dataset: Dataset, video: Video, starts_s: list[float]) -> None:
    reels = {period: videos.reel(video, period) for period in range(1, len(starts_s) + 1)}
    files = {reel.source: period for period, reel in reversed(reels.items())}
    shown = 1
    if len(files) > 1:
        names = {str(period): videos.PERIODS[period - 1] for period in sorted(files.values())}
        shown = int(choices.one_of("Show", names, radio=True, label_visibility="collapsed"))
    if not reels[shown].is_page and _is_there(dataset, reels[shown]):
        marks = {
            f"{videos.PERIODS[period - 1]} kicks off here": partial(videos.mark, dataset, video.match_id, period)
            for period, reel in reels.items()
            if reel.source == reels[shown].source
        }
        source = videos.played_from(dataset, video.match_id, shown, reels[shown])
        _player("kick-offs", [{"src": source, "start": 0, "end": None, "words": ""}], False, marks)
    with st.container(horizontal=True):
        for period, reel in reels.items():
            written = "" if reel.kick_off_s is None else videos.clock(reel.kick_off_s)
            key = f"kick-off {period} {video.match_id} {written}"
            typed = progress.careful("kick-off", partial(_typed, dataset, video.match_id, period, key))
            st.text_input(videos.PERIODS[period - 1], written, key=key, on_change=typed, placeholder="2:05", width=140)
    progress.refusal("kick-off")
    for period in list(reels)[1:]:
        before, now, lasted_s = reels[period - 1], reels[period], starts_s[period - 1] - starts_s[period - 2]
        if before.source == now.source and before.kick_off_s is not None and now.kick_off_s is not None:
            apart_s = now.kick_off_s - before.kick_off_s
            if apart_s < lasted_s - _SHORTFALL_S:
                said = f"The marks are {videos.clock(apart_s)} apart, but the period lasted {videos.clock(lasted_s)}."
                text.note(f"{said} One mark is wrong, or the video has been cut.", "warning")


def _typed(dataset: Dataset, match_id: str, period: int, key: str) -> None:
    videos.mark(dataset, match_id, period, videos.seconds(st.session_state[key]))


def _shifted(do: Callable[[float], None], kick_off_s: float, at_s: float) -> None:
    do(round(at_s - kick_off_s, 2))


def _file_first(source: str) -> str:
    return source if videos.is_address(source) else f"{Path(source).name} ({Path(source).parent})"


def _is_there(dataset: Dataset, reel: videos.Reel) -> bool:
    try:
        return bool(reel.is_address or video_folders.readable(dataset.workspace, reel.source))
    except FairshotError as error:
        text.note(str(error), "warning")
        return False


def _player(name: str, cues: list[dict[str, Any]], play: bool, marks: Marks) -> None:
    """It stays where it is until it is given other clips."""
    key = f"player of {name}"

    @partial(progress.careful, key)
    def marked() -> None:
        if mark := st.session_state[key]["marked"]:
            list(marks.values())[mark["which"]](float(mark["at"]))

    data = {"clips": cues, "cue": str([[it["src"], it["start"], it["end"]] for it in cues] + [play]), "play": play}
    st.components.v2.component("player", js=_SCRIPT)(
        key=key, data=data | {"marks": list(marks)}, on_marked_change=marked
    )
    progress.refusal(key)
