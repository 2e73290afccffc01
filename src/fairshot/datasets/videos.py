"""A match's video: where it lies, and when each period kicks off in it."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from msgspec.structs import replace

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.workspace import Workspace, video_folders
from fairshot.workspace.records import reviews
from fairshot.workspace.records.reviews import Video

PERIODS = ("First half", "Second half", "Extra time, first", "Extra time, second")


@dataclass(frozen=True)
class Reel:
    """One period's video."""

    source: str  # a file's path, or an address
    kick_off_s: float | None

    @property
    def is_address(self) -> bool:
        return is_address(self.source)

    @property
    def is_page(self) -> bool:
        """Which only its own site can play."""
        return self.is_address and bool(
            re.search(r"(^|\.)(youtube\.com|youtu\.be)$", urlsplit(self.source).hostname or "")
        )

    def link(self, at_s: float) -> str:
        parts, at = urlsplit(self.source), max(int(at_s), 0)
        if self.is_page:
            query = [pair for pair in parse_qsl(parts.query) if pair[0] != "t"]
            return parts._replace(query=urlencode([*query, ("t", f"{at}s")])).geturl()
        return parts._replace(fragment=f"t={at}").geturl()


def attached(workspace: Workspace, dataset_id: str) -> dict[str, Video]:
    """By match."""
    latest = {entry.answer.match_id: entry.answer for entry in reviews.entered(workspace, dataset_id, Video)}
    return {match_id: video for match_id, video in latest.items() if video.address}


def reel(video: Video, period: int) -> Reel:
    """A period without a file of its own goes on in the one before."""
    sources = [source for source in (video.address, *video.later)[:period] if source]
    return Reel(sources[-1], (*video.kick_offs_s, *[None] * period)[period - 1])


def attach(dataset: Dataset, match_id: str, sources: list[str]) -> None:
    """One for the match, or one for each period. A kick-off that was marked in another video is forgotten."""
    first, *later = (_checked(dataset.workspace, source) for source in sources)
    if any(later) and not first:
        raise FairshotError("Give the first half's video too.")
    old, new = attached(dataset.workspace, dataset.id).get(match_id), Video(match_id, first, (), tuple(later))
    if old and first:
        reels = [(reel(old, period), reel(new, period)) for period in range(1, len(PERIODS) + 1)]
        new = replace(
            new, kick_offs_s=tuple(was.kick_off_s if was.source == now.source else None for was, now in reels)
        )
    reviews.enter(dataset.workspace, dataset.id, "", [new])


def mark(dataset: Dataset, match_id: str, period: int, at_s: float | None) -> None:
    if not (video := attached(dataset.workspace, dataset.id).get(match_id)):
        raise FairshotError("This match no longer has a video. Attach one first.")
    reels = [reel(video, it) for it in range(1, len(PERIODS) + 1)]
    times = [it.kick_off_s for it in reels]
    times[period - 1] = None if at_s is None else round(at_s, 2)
    together = [
        at for at, it in zip(times, reels, strict=True) if at is not None and it.source == reels[period - 1].source
    ]
    if together != sorted(set(together)):
        raise FairshotError("In one video, each period must kick off after the one before. Clear the wrong mark first.")
    reviews.enter(dataset.workspace, dataset.id, "", [replace(video, kick_offs_s=tuple(times))])


def played_from(dataset: Dataset, match_id: str, period: int, it: Reel) -> str:
    """The address at which the analyst's browser finds it. Another file gets another address."""
    asked = {"dataset": dataset.id, "match": match_id, "period": period, "name": Path(it.source).name}
    return it.source if it.is_address else f"{video_folders.ROUTE}?{urlencode(asked)}"


def is_address(source: str) -> bool:
    return "://" in source


def seconds(clock: str) -> float | None:
    """From 2:05, 2:05.5 or 1:03:20. Empty is unknown."""
    if not clock.strip():
        return None
    if not re.fullmatch(r"[0-9]{1,3}(:[0-5][0-9]){1,2}(\.[0-9]+)?", clock.strip()):
        raise FairshotError(f"{clock} is not a time in the video. Write it as 2:05 or 1:03:20.")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(clock.strip().split(":"))))


def clock(at_s: float) -> str:
    """As `seconds` reads it, to a tenth."""
    minutes, tenths = divmod(round(10 * max(at_s, 0)), 600)
    return f"{minutes}:{tenths / 10:04.1f}".removesuffix(".0")


def _checked(workspace: Workspace, source: str) -> str:
    source = source.strip().strip('"')  # as Windows copies a path
    if not is_address(source):
        return source and str(video_folders.readable(workspace, source))
    if not re.fullmatch(r"(?i)https?://[\w.-]+(:\d{1,5})?([/?#]\S*)?", source):
        raise FairshotError("A video's address must start with https:// or http://, and have no spaces.")
    return source
