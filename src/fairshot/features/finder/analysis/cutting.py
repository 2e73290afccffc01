"""Cutting clips out of videos, with ffmpeg. Each is encoded afresh, so it holds no frame from outside its times."""

import io
import subprocess
import tempfile
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from fairshot.datasets import videos
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import FairshotError, NeedsData
from fairshot.workspace import video_folders
from fairshot.workspace.disk import files
from fairshot.workspace.records import links
from fairshot.workspace.records.saved import Clip
from fairshot.workspace.results import Rows

LONGEST_FILM_S = 30 * 60
_WIDTH, _HEIGHT, _TYPE_PX, _LETTERS_TO_A_LINE = 1280, 720, 26, 84
_PATIENCE_S = 600
# Containers only. A file that is really a list of other files or addresses is not followed.
_CONTAINERS = "mov,mp4,matroska,webm"
_FITTED = (
    f"[0:v:0]scale=iw*sar:ih,scale={_WIDTH}:{_HEIGHT}:force_original_aspect_ratio=decrease:force_divisible_by=2,"
    f"setsar=1,pad={_WIDTH}:{_HEIGHT}:-1:-1[match];[match][1:v]overlay=0:H-h,format=yuv420p"
)
_FOR_PHONES = ("-an", "-map_metadata", "-1", "-map_chapters", "-1", "-movflags", "+faststart", "-f", "mp4")
_ENCODED = ("-c:v", "libx264", "-preset", "veryfast", "-crf", "24", "-maxrate", "3M", "-bufsize", "6M")


@dataclass(frozen=True)
class Cut:
    source: str
    state: str  # of a file: its size and its time, so that a file that was replaced is cut again
    start_s: float
    end_s: float
    words: str


def cuts(dataset: Dataset, clips: Sequence[Clip]) -> list[Cut | None]:
    """None for a clip without a video that can be cut."""
    attached = videos.attached(dataset.workspace, dataset.id)

    def cut(clip: Clip) -> Cut | None:
        reel = videos.reel(attached[clip.match_id], clip.period) if clip.match_id in attached else None
        if not reel or reel.kick_off_s is None or reel.is_page:
            return None
        status = None if reel.is_address else video_folders.readable(dataset.workspace, reel.source).stat()
        start_s, end_s = (max(reel.kick_off_s + at_s, 0) for at_s in (clip.start_s, clip.end_s))
        words = "\n".join(
            filter(None, (f"{clip.title} · {clip.when}", clip.note, "Simulated data" * dataset.simulated))
        )
        return Cut(reel.source, f"{status.st_size} {status.st_mtime_ns}" if status else "", start_s, end_s, words)

    every = list(map(cut, clips))
    if (total_s := sum(it.end_s - it.start_s for it in every if it)) > LONGEST_FILM_S:
        raise FairshotError(
            f"Up to {LONGEST_FILM_S // 60} minutes are cut at once, and these clips last {total_s / 60:.0f}. Trim some."
        )
    return every


def kept_for_a_link(dataset: Dataset, clips: Sequence[Clip]) -> list[str]:
    """Each clip's name among the dataset's, or nothing."""
    wanted, folder = cuts(dataset, clips), links.clip_folder(dataset.workspace, dataset.id)
    if any(wanted):
        _cut_all(dataset, [cut for cut in wanted if cut])
        folder.mkdir(exist_ok=True)
    return [files.keep(io.BytesIO(content(_clip(dataset, cut))), folder) if cut else "" for cut in wanted]


def film(dataset: Dataset, clips: Sequence[Clip]) -> Rows:
    """One MP4 of those that have video, for `content`."""
    if not (wanted := [cut for cut in cuts(dataset, clips) if cut]):
        raise NeedsData(
            "None of these clips has a video file with its kick-off marked. Add one under Video in the Finder."
        )
    return _film(dataset, wanted)


def content(video: Rows) -> bytes:
    return bytes(video.arrow()["mp4"][0].as_py())


@stored(version=1, job="Cutting the clips")
def _cut_all(dataset: Dataset, wanted: list[Cut]) -> None:
    for done, cut in enumerate(wanted):
        dataset.progress(done / len(wanted))
        _clip(dataset, cut)


@stored(version=1, job="Cutting the video")
def _film(dataset: Dataset, wanted: list[Cut]) -> Rows:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for done, cut in enumerate(wanted):
            dataset.progress(done / len(wanted))
            (folder / f"{done}.mp4").write_bytes(content(_clip(dataset, cut)))
        (folder / "list").write_text("".join(f"file {at}.mp4\n" for at in range(len(wanted))))
        return _ffmpeg(folder, "The clips could not be joined", "-f", "concat", "-i", "list", "-c", "copy")


@stored(version=1)
def _clip(dataset: Dataset, cut: Cut) -> Rows:
    remote = videos.is_address(cut.source)
    with tempfile.TemporaryDirectory() as name:
        _draw_caption(cut.words, Path(name) / "words.png")
        return _ffmpeg(
            Path(name),
            f"“{cut.words.splitlines()[0]}” could not be cut at {videos.clock(cut.start_s)}. Check that its video "
            "plays, and is that long",
            *("-protocol_whitelist", "http,https,tcp,tls" if remote else "file", "-format_whitelist", _CONTAINERS),
            *("-rw_timeout", "30000000") * remote,
            *("-ss", f"{cut.start_s:.3f}", "-t", f"{cut.end_s - cut.start_s:.3f}"),
            *("-i", cut.source if remote else f"file:{cut.source}", "-i", "words.png", "-filter_complex", _FITTED),
            *(*_ENCODED, "-video_track_timescale", "90000", "-abort_on", "empty_output"),
        )


def _ffmpeg(folder: Path, if_it_fails: str, *arguments: str) -> Rows:
    import imageio_ffmpeg

    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostdin", "-v", "error", *arguments, *_FOR_PHONES, "out"]
    try:
        subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=_PATIENCE_S)
    except subprocess.SubprocessError as error:
        raise FairshotError(f"{if_it_fails}.") from error
    return Rows(pd.DataFrame({"mp4": [(folder / "out").read_bytes()]}))


def _draw_caption(words: str, file: Path) -> None:
    """As a picture, since ffmpeg would read some of a note's characters as commands."""
    import matplotlib
    from PIL import Image, ImageDraw, ImageFont

    font = ImageFont.truetype(Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf", _TYPE_PX)
    lines = [line for part in words.splitlines() for line in textwrap.wrap(part, _LETTERS_TO_A_LINE)][:8]
    picture = Image.new("RGBA", (_WIDTH, 16 + (_TYPE_PX + 6) * len(lines)), (0, 0, 0, 150))
    ImageDraw.Draw(picture).multiline_text((16, 8), "\n".join(lines), "white", font, spacing=7)
    picture.save(file)
