"""Getting a dataset out again."""

import io
import shutil
import zipfile
from pathlib import Path
from typing import IO

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fairshot import spreadsheet, tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.names import public_ids
from fairshot.features.data.analysis import export_format
from fairshot.features.data.analysis.contents import Contents
from fairshot.features.data.analysis.export_format import Work
from fairshot.ingest.files import archives
from fairshot.ingest.files.archives import EXPORTED_TABLES
from fairshot.roles import Right
from fairshot.spelling import safe_name
from fairshot.workspace.disk import files
from fairshot.workspace.people import access
from fairshot.workspace.records import changes, models, reviews, saved, uploads
from fairshot.workspace.records.changes import ColumnsChosen, Excluded, Merged, Separated

_PACKED = (".zip", ".xlsx", ".parquet")
_SHOT_COLUMNS = [
    *("shot_id", "competition", "season", "match", "date", "team", "opponent", "player_id", "player"),
    *("period", "minute", "x", "y", "body_part", "situation", "goal", "provider_xg", "outcome", "provider"),
    "body_part_known",
]
_ACTION_COLUMNS = [
    *("action_id", "match", "period", "minute", "elapsed_s", "possession", "phase", "team", "player_id", "player"),
    *("recipient_id", "type", "result", "body_part", "x", "y", "end_x", "end_y", "tags"),
]
_MATCH_COLUMNS = [
    *("match", "date", "competition", "season", "home", "away", "home_goals", "away_goals"),
    *("goals_from", "home_score", "away_score", "home_known"),
]


def shot_table(dataset: Dataset) -> pd.DataFrame:
    """One row per shot, penalties included."""
    shots = names.with_names(dataset, dataset.table("shots")).sort_values("date", kind="stable")
    teams = names.stored_teams(dataset)  # which give the same ids when they are read again
    return shots.assign(
        team=shots["team_id"].map(teams),
        opponent=shots["opponent_id"].map(teams),
        shot_id=public_ids(dataset, shots["shot_id"]),
        match=public_ids(dataset, shots["match_id"]),
        player_id=public_ids(dataset, shots["player_id"]),
        date=shots["date"].dt.strftime("%Y-%m-%d"),
        body_part_known=(tables.stated_body_parts(shots) == shots["body_part"]).astype(int),
    ).round({"x": 3, "y": 3})[_SHOT_COLUMNS]


def action_table(dataset: Dataset) -> pd.DataFrame:
    """One row per action, match by match."""
    table = dataset.actions.rename(columns={"match_id": "match"}).astype({"possession": "Int64", "minute": "Int64"})
    return table.round(dict.fromkeys(("elapsed_s", "x", "y", "end_x", "end_y"), 3))[_ACTION_COLUMNS]


def match_table(held: Contents) -> pd.DataFrame:
    """One row per match. A file of shots may hold only some of a match's goals, so its score sheet goes first."""
    matches = pd.concat([held.matches, held.results], ignore_index=True).sort_values(["date", "match_id"])
    from_sheet = matches["events"].isna() & matches["checked"]
    source = pd.Series("events", matches.index).mask(matches["events"].isna(), "shots").where(matches["counted"])
    table = matches.assign(
        match=public_ids(held.dataset, matches["match_id"]),
        date=matches["date"].dt.strftime("%Y-%m-%d"),
        goals_from=source.mask(from_sheet, "score sheet"),
        home_known=tables.home_known(matches).astype(int),
    )
    shooting = pd.MultiIndex.from_frame(held.dataset.table("shots", ["match_id", "team_id"]))
    for side in ("home", "away"):
        # A provider's file of one team's shots says nothing of the other team's goals.
        absent = ~matches.set_index(["match_id", f"{side}_id"]).index.isin(shooting)
        absent &= matches["events"].isna() & (matches["provider"] != tables.OWN_SHEET)
        counted = matches[f"{side}_goals"].where(matches["counted"] & matches[f"{side}_id"].notna() & ~absent)
        table[f"{side}_goals"] = counted.mask(from_sheet, matches[f"{side}_score"])
    return table[_MATCH_COLUMNS]


def archive(dataset: Dataset) -> bytes:
    """A zip of the canonical tables, and of all from which the dataset is rebuilt. The bytes never vary."""
    from fairshot.ingest.assembly import labels

    access.require(dataset.workspace, Right.ADMIN)  # it holds every list and report, whoever they are kept to
    content, work, matches = io.BytesIO(), _work(dataset), dataset.table("matches")
    with zipfile.ZipFile(content, "w") as zipped:

        def entry(name: str) -> IO[bytes]:
            undated = zipfile.ZipInfo(name)
            undated.compress_type = zipfile.ZIP_STORED if name.casefold().endswith(_PACKED) else zipfile.ZIP_DEFLATED
            return zipped.open(undated, "w", force_zip64=True)

        def write(name: str, source: bytes | Path) -> None:
            with (
                entry(name) as packed,
                io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as stream,
            ):
                shutil.copyfileobj(stream, packed)

        for name in (*(name for name in tables.SCHEMAS if name != "actions"), "excluded_shots"):
            write(f"{EXPORTED_TABLES}/{name}.csv", spreadsheet.to_csv(dataset.table(name)).encode())
        schema = tables.SCHEMAS["actions"]
        with entry(f"{EXPORTED_TABLES}/actions.parquet") as file, pq.ParquetWriter(file, schema) as writer:
            for actions in dataset.action_parts():
                writer.write_table(pa.Table.from_pandas(actions, schema, preserve_index=False))
        for sha256, name in work.files.items():
            write(name, uploads.checked(dataset.folder / "uploads" / sha256, name.split("/", 2)[2]))
        for sha256 in sorted({it.sha256 for it in work.pins} | {it.sha256 for it in work.models}):
            if files.is_intact(model := dataset.folder / "models" / sha256):
                write(f"{export_format.MODELS}/{sha256}", model)
        write(export_format.WORK, export_format.encode(work))
        write(export_format.REVIEWS, reviews.everything(dataset.workspace, dataset.id))
        write(
            export_format.LABELS, labels.file_for({m.match_id: (m.competition, m.season) for m in matches.itertuples()})
        )
    return content.getvalue()


def _work(dataset: Dataset) -> Work:
    """An upload that was undone stays behind: it may have been somebody else's file."""
    from fairshot.ingest.assembly.labels import BATCH_FOLDER

    where = dataset.workspace, dataset.id
    log = [(entry.made_at, entry.change) for entry in changes.log(*where) if not entry.undone]
    names: dict[str, str] = {}
    taken = set()
    for number, batch in enumerate(changes.batches([change for _, change in log]), 1):
        for upload in (upload for upload in batch if upload.sha256 not in names):
            folder, path = f"uploads/{BATCH_FOLDER}{number}", "/".join(map(safe_name, upload.name.split("/")))
            clash = f"{folder}/{path}".casefold() in taken or archives.is_stray(path)
            names[upload.sha256] = f"{folder}/{upload.sha256}" if clash else f"{folder}/{path}"
            taken.add(names[upload.sha256].casefold())
    return Work(
        format=export_format.FORMAT,
        edits=[change for _, change in log if isinstance(change, Merged | Separated | Excluded | ColumnsChosen)],
        team=saved.listed(*where, saved.MyTeam),
        templates=saved.listed(*where, saved.Template),
        lists=saved.listed(*where, saved.PlayerList),
        ages=saved.listed(*where, saved.PlayerTable),
        models=[msgspec.structs.replace(it, dataset_id="") for it in saved.listed(*where, saved.NamedModel)],
        post_shot=saved.listed(*where, saved.PostShotModel),
        questions=saved.listed(*where, saved.SavedQuestion),
        playlists=saved.listed(*where, saved.Playlist),
        judgements=saved.listed(*where, saved.Judgement),
        rules=saved.listed(*where, saved.LeagueRules),
        forecasts=saved.listed(*where, saved.Forecasts),
        pins=models.pins(*where, None),
        log=log,
        files=names,
    )
