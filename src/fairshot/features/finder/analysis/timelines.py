"""Clips with their times in the video, as a table and as Sportscode XML."""

import io
import re
import zipfile
from collections.abc import Sequence
from datetime import timedelta

import pandas as pd

from fairshot.datasets import names, videos
from fairshot.datasets.dataset import Dataset
from fairshot.features.finder.analysis.plays import Plays
from fairshot.presentation.wording import count, told_apart
from fairshot.spelling import safe_name
from fairshot.workspace.records.saved import Clip

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")  # in XML
_COLUMNS = ["title", "when", "match", "period", "start_s", "end_s", "video", "note"]


def timed(dataset: Dataset, clips: Sequence[Clip]) -> pd.DataFrame:
    """A row for each clip. Times are those of its `video`, or else of one that runs from kick-off with no interval.

    `timeline` is the same for the clips of one such video.
    """
    plays, attached = Plays(dataset), videos.attached(dataset.workspace, dataset.id)
    known = {it.match_id: it for it in plays.matches[["match_id", "match", "date"]].itertuples()}

    def placed(match_id: str, period: int) -> tuple[str, float, str]:
        match, video = known.get(match_id), attached.get(match_id)
        name = f"{match.match}{f' {match.date:%Y-%m-%d}' if pd.notna(match.date) else ''}" if match else match_id
        if video and (reel := videos.reel(video, period)).kick_off_s is not None:
            own_file = reel.source != video.address
            return reel.source, reel.kick_off_s, name + f", {videos.PERIODS[period - 1].lower()}" * own_file
        return "", plays.kick_offs_s[match.Index, period] if match else 0.0, name + ", unmarked" * bool(video)

    periods = {key: placed(*key) for key in {(clip.match_id, clip.period) for clip in clips}}
    table = pd.DataFrame(
        [
            (it.title, it.when, it.match_id, it.period, it.start_s, it.end_s, it.note, *periods[it.match_id, it.period])
            for it in clips
        ],
        columns=["title", "when", "match_id", "period", "start_s", "end_s", "note", "video", "kick_off_s", "name"],
    )
    times = table[["start_s", "end_s"]].astype(float).add(table["kick_off_s"], axis=0).clip(lower=0).round(3)
    keys = table[["match_id", "name"]].astype("str")
    lines = keys.drop_duplicates()
    return table.assign(
        **times,
        match=names.public_ids(dataset, keys["match_id"]),
        timeline=keys.merge(lines.assign(timeline=told_apart(lines["name"])), how="left")["timeline"],
    )


def table(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[_COLUMNS]


def caveats(rows: pd.DataFrame) -> list[str]:
    without = (
        f"Without a video whose kick-off is marked: {count((rows['video'] == '').sum(), 'clip')}. Their times run "
        "from the kick-off, with no interval."
    )
    return [without] * bool((rows["video"] == "").any())


def sportscode(rows: pd.DataFrame, code: str) -> bytes:
    """One edit list. The clips of several videos get a code for each, since their times mean nothing in another."""
    from kloppy import sportscode
    from kloppy.domain import Code, CodeDataset, DatasetFlag, Metadata, Orientation, Period, Provider

    period, several = Period(1, timedelta(0), timedelta(0)), rows["timeline"].nunique() > 1
    codes = []
    for number, row in enumerate(rows.itertuples(), 1):
        labels = {"Match": row.timeline, "When": row.when, "Action": row.title, "Note": row.note}
        codes.append(
            Code(
                period=period,
                code_id=str(number),
                code=_UNWRITABLE.sub(" ", code + f" · {row.timeline}" * several),
                timestamp=timedelta(seconds=row.start_s),
                end_timestamp=timedelta(seconds=row.end_s),
                labels={group: _UNWRITABLE.sub(" ", text) for group, text in labels.items() if text},
                ball_state=None,
                ball_owning_team=None,
                statistics=[],
            )
        )
    about = Metadata(
        periods=[period],
        teams=[],
        coordinate_system=None,
        pitch_dimensions=None,
        orientation=Orientation.NOT_SET,
        flags=DatasetFlag(0),
        provider=Provider.OTHER,
    )
    sportscode.save(CodeDataset(codes, about), file := io.BytesIO())
    return file.getvalue()


def sportscode_files(rows: pd.DataFrame, code: str) -> bytes:
    """A zip with an edit list for each video."""
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (timeline, own) in enumerate(rows.groupby("timeline", sort=False), 1):
            archive.writestr(f"{number} {safe_name(timeline)}.xml", sportscode(own, code))
    return file.getvalue()
