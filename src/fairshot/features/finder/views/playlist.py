"""A playlist on its page, and as a coach gets it."""

import functools

import msgspec
import pandas as pd

from fairshot import tables
from fairshot.datasets import videos
from fairshot.datasets.dataset import Dataset
from fairshot.features.finder.analysis import cutting
from fairshot.features.finder.analysis.plays import Plays
from fairshot.presentation.reports import report
from fairshot.presentation.reports.content import ClipCard, Section
from fairshot.presentation.reports.sharing import Attachment
from fairshot.presentation.view import Chart, Column, Table, View
from fairshot.presentation.wording import count
from fairshot.workspace.records.saved import Clip, Playlist

_COLUMNS = [
    Column("number", "No.", "%d"),
    Column("title", "Clip"),
    Column("length_s", "Seconds", "%.0f"),
    Column("video", "Video"),
    Column("when", "When"),
    Column("note", "Note"),
]


def attachments(dataset: Dataset) -> dict[str, Attachment]:
    return {it.name: functools.partial(_frozen, dataset, it) for it in dataset.saved(Playlist)}


def overview(dataset: Dataset, playlist: Playlist) -> View:
    attached = videos.attached(dataset.workspace, dataset.id)
    marked = [
        it.match_id in attached and videos.reel(attached[it.match_id], it.period).kick_off_s is not None
        for it in playlist.clips
    ]
    rows = pd.DataFrame(
        [
            (at, it.id, it.title, it.end_s - it.start_s, "Yes" if has else "No", it.when, it.note)
            for at, (it, has) in enumerate(zip(playlist.clips, marked, strict=True), 1)
        ],
        columns=["number", "id", "title", "length_s", "video", "when", "note"],
    )
    detail = f"Without video, and so shown as a drawing and a time: {count(marked.count(False), 'clip')}."
    blocks = [Table("Clips", rows, _COLUMNS, id_column="id")] * bool(playlist.clips)
    return View(dataset, _headline(playlist), detail * (not all(marked)), blocks=blocks)


def drawings(dataset: Dataset, clips: tuple[Clip, ...]) -> list[Chart | None]:
    """None for a clip whose actions have left the data, or have no place."""
    from fairshot.features.finder.views import found  # every page with a Share button imports this module

    plays = Plays(dataset)
    rows = plays.rows_of(tuple(it for clip in clips for it in clip.action_ids))

    def drawn(clip: Clip) -> Chart | None:
        if not set(clip.action_ids) <= set(rows.index):
            return None
        first, last = sorted(rows[it] for it in clip.action_ids)
        moves = found.moves(plays, first, last, first)
        chart = found.drawing(moves)
        steps = " ".join(
            f"{it.number} {it.player}: {it.what}." for it in moves.fillna({"player": "Someone"}).itertuples()
        )
        return Chart(chart.title, chart.figure, f"{steps} {chart.caption}") if moves["x"].notna().any() else None

    return list(map(drawn, clips))


def times(clip: Clip) -> str:
    """On the match clock."""
    start, end = (
        videos.clock(round(60 * tables.KICK_OFF_MINUTE[clip.period] + max(it, 0))) for it in (clip.start_s, clip.end_s)
    )
    return f"{start} to {end}"


def _headline(playlist: Playlist) -> str:
    clips = playlist.clips
    matches, total_s = len({it.match_id for it in clips}), sum(it.end_s - it.start_s for it in clips)
    held = (
        f"{count(len(clips), 'clip')} from {count(matches, 'match', 'matches')}, {videos.clock(round(total_s))} in all"
    )
    return f"{playlist.name}: {held if clips else 'no clips yet'}."


def _frozen(dataset: Dataset, playlist: Playlist, with_video: bool) -> Section:
    clips = playlist.clips
    kept = cutting.kept_for_a_link(dataset, clips) if with_video else [""] * len(clips)
    charts = drawings(dataset, clips)
    View(dataset, "", blocks=[chart for chart in charts if chart])  # which stamps simulated ones
    cards = [
        ClipCard(clip.title, f"{clip.when} ({times(clip)})", clip.note, report.picture(chart) if chart else None, video)
        for clip, chart, video in zip(clips, charts, kept, strict=True)
    ]
    return msgspec.structs.replace(report.freeze(View(dataset, _headline(playlist))), notes=[], clips=cards)
