"""StatsBomb's open data, fetched on request into a zip like the ones that analysts upload."""

import json
import re
import shutil
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import joblib
import msgspec

from fairshot.errors import FairshotError
from fairshot.ingest import fetching
from fairshot.ingest.files import archives
from fairshot.stats.folds import digest

T = TypeVar("T")

BASE_URL = "https://raw.githubusercontent.com/hudl/open-data/master/data"
TERMS_URL = "https://github.com/hudl/open-data/blob/master/LICENSE.pdf"
TERMS = (
    "StatsBomb collected this data, and shares it under its public data user agreement: for research and not for "
    "commercial use, and not to be passed on. Whatever you publish from it must credit StatsBomb, with its logo."
)
PAUSES_S = (0.5, 2.0, 6.0)  # before each new try
_CONNECTIONS = 4


@dataclass(frozen=True)
class Season:
    base_url: str
    competition_id: int
    season_id: int
    competition: str
    name: str


class _Listed(msgspec.Struct):
    competition_id: int
    season_id: int
    competition_name: str
    season_name: str


class _Match(msgspec.Struct):
    match_id: int


class _Absent(FairshotError):
    pass


def seasons(base_url: str) -> list[Season]:
    """By competition, the latest season first."""
    base_url = base_url.strip().rstrip("/")
    if not re.fullmatch(r"https?://\S+", base_url):
        raise FairshotError("The address of the open data must begin with https:// or http://.")
    listed = _decoded(_get(f"{base_url}/competitions.json", PAUSES_S[:1]), _Listed, "list of competitions")
    offered = [Season(base_url, it.competition_id, it.season_id, it.competition_name, it.season_name) for it in listed]
    return sorted(sorted(offered, key=lambda it: it.name, reverse=True), key=lambda it: it.competition)


def fetch(season: Season, downloads: Path, progress: Callable[[float], None]) -> tuple[Path, list[str]]:
    """The zip, and a line on each match that the server lacks. Files from an earlier try are not fetched again."""
    folder = _folder(season, downloads)
    schedule = f"matches/{season.competition_id}/{season.season_id}.json"
    (folder / schedule).unlink(missing_ok=True)  # it may have grown since the last try
    matches = _decoded(_fetched(season, schedule, folder).read_bytes(), _Match, "list of matches")
    names = [
        f"{kind}/{match_id}.json"
        for match_id in sorted({it.match_id for it in matches})
        for kind in ("events", "lineups")
    ]
    if len(names) >= archives.MAX_FILES:
        raise FairshotError(f"That season has more than the limit of {archives.MAX_FILES:,} files.")

    def one(name: str) -> str | None:
        try:
            _fetched(season, name, folder)
        except _Absent:
            return f"{name}: is not on the server."
        return None

    missing = []
    for done, problem in enumerate(
        joblib.Parallel(_CONNECTIONS, prefer="threads", return_as="generator")(map(joblib.delayed(one), names))
    ):
        missing += [problem] if problem else []
        progress(0.9 * (done + 1) / len(names))
    zipped = folder / (re.sub(r"\W+", "-", f"StatsBomb {season.competition} {season.name}")[:80] + ".zip")
    with zipfile.ZipFile(zipped.with_suffix(".part"), "w") as archive:
        for name in (schedule, *names):
            if (folder / name).exists():  # undated, so that the same season is the same upload
                archive.writestr(zipfile.ZipInfo(name), (folder / name).read_bytes(), zipfile.ZIP_DEFLATED, 1)
            progress(0.9)
    return zipped.with_suffix(".part").replace(zipped), missing


def forget(season: Season, downloads: Path) -> None:
    shutil.rmtree(_folder(season, downloads), ignore_errors=True)


def _folder(season: Season, downloads: Path) -> Path:
    return downloads / digest(repr((season.base_url, season.competition_id, season.season_id)))


def _fetched(season: Season, name: str, folder: Path) -> Path:
    file = folder / name
    if not file.exists():
        content = _get(f"{season.base_url}/{name}", PAUSES_S)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".part").write_bytes(content)
        file.with_suffix(".part").replace(file)
    return file


def _get(url: str, pauses_s: tuple[float, ...]) -> bytes:
    try:
        return fetching.get(url, pauses_s)
    except fetching.Refused as error:
        raise (_Absent if error.status == 404 else FairshotError)(
            f"{error} Check the address of the open data."
        ) from None


def _decoded(content: bytes, item: type[T], what: str) -> list[T]:
    try:
        return msgspec.convert(json.loads(content), list[item])  # type: ignore[valid-type]
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise FairshotError(
            f"The server did not send StatsBomb's {what}. Check the address of the open data."
        ) from error
