"""Clips, and the playlists that keep them in order."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.features.finder.analysis.finding import Found
from fairshot.features.finder.analysis.plays import in_words
from fairshot.methods.sequences.coding import Array
from fairshot.spelling import folded
from fairshot.workspace.people import access
from fairshot.workspace.records import saved
from fairshot.workspace.records.saved import Clip, Playlist

RUN_UP_S, RUN_ON_S = 5.0, 5.0
MOST_CLIPS, LONGEST_S, LONGEST_TITLE, LONGEST_NOTE = 100, 300, 120, 500
Change = Callable[[list[Clip]], Sequence[Clip]]


def clips(found: Found, which: Array | slice = slice(None)) -> list[Clip]:
    """Where a file gives the minute alone, a clip is all of that minute. A shot without even that has none."""
    plays, first, last = found.plays, found.first[which], found.last[which]
    rows, at_s = plays.described(found.steps[which, 0]), plays.column("period_s")
    ends_s = np.fmax(at_s[first], at_s[last]) + 60 * ~rows["timed"].to_numpy()
    when = rows["match"] + (", " + rows["date"].dt.strftime("%d %b %Y")).fillna("") + ", " + rows["minute"] + "′"
    titles = (rows["player"].fillna(rows["team"]) + ": ").fillna("") + in_words(rows)
    ids = plays.action_ids(np.concatenate([first, last])).tolist()
    parts = zip(
        rows["match_id"].tolist(),
        rows["period"].tolist(),
        (at_s[first] - RUN_UP_S).round(3).tolist(),
        (ends_s + RUN_ON_S).round(3).tolist(),
        zip(ids[: len(rows)], ids[len(rows) :], strict=True),
        titles.tolist(),
        when.tolist(),
        strict=True,
    )
    return [clip for clip in (Clip(*part) for part in parts) if not np.isnan(clip.start_s)]


def named(dataset: Dataset, name: str) -> Playlist | None:
    return next((it for it in dataset.saved(Playlist) if folded(it.name) == folded(name)), None)


def add(dataset: Dataset, name: str, more: Sequence[Clip]) -> int:
    """To the end of a playlist, which is made if need be. Returns how many were not in it already."""
    playlist, added = named(dataset, name), list[Clip]()

    def extended(held: list[Clip]) -> list[Clip]:
        known = {clip.id for clip in held}
        added[:] = {clip.id: clip for clip in more if clip.id not in known}.values()
        if len(held) + len(added) > MOST_CLIPS:
            raise FairshotError(
                f"A playlist holds {MOST_CLIPS} clips, and this would make {len(held) + len(added):,}. Add fewer."
            )
        return [*held, *added]

    if playlist:
        _amend(dataset, playlist, extended)
    else:
        dataset.save(Playlist(name.strip(), tuple(extended([]))), replace=False)
    return len(added)


def move(dataset: Dataset, playlist: Playlist, clip_id: str, to: int) -> None:
    """To this place, counted from 0."""

    def moved(held: list[Clip]) -> list[Clip]:
        others = [clip for clip in held if clip.id != clip_id]
        return [*others[:to], *(clip for clip in held if clip.id == clip_id), *others[to:]]

    _amend(dataset, playlist, moved)


def edit(dataset: Dataset, playlist: Playlist, clip_id: str, **changed: float | str) -> None:
    if "note" in changed:
        changed["noted_by"] = access.person(dataset.workspace).name

    def edited(clip: Clip) -> Clip:
        clip = replace(clip, **changed)
        if not 1 <= clip.end_s - clip.start_s <= LONGEST_S:
            raise FairshotError(f"A clip must end after it starts, and last 1 to {LONGEST_S} seconds.")
        if not 0 < len(clip.title.strip()) <= LONGEST_TITLE or len(clip.note) > LONGEST_NOTE:
            raise FairshotError(f"A title takes 1 to {LONGEST_TITLE} characters, and a note at most {LONGEST_NOTE}.")
        return clip

    _amend(dataset, playlist, lambda held: [edited(clip) if clip.id == clip_id else clip for clip in held])


def remove(dataset: Dataset, playlist: Playlist, clip_id: str) -> None:
    deletes = f"a clip of {playlist.name}"
    _amend(dataset, playlist, lambda held: [clip for clip in held if clip.id != clip_id], deletes)


def _amend(dataset: Dataset, playlist: Playlist, change: Change, deletes: str = "") -> None:
    saved.amend(
        dataset.workspace, dataset.id, playlist, lambda it: replace(it, clips=tuple(change([*it.clips]))), deletes
    )
