"""Getting a dataset out again."""

import io
import re
import zipfile

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fairshot import spreadsheet, tables
from fairshot.analysis import names, own_work
from fairshot.analysis.dataset import Dataset
from fairshot.ingest.archives import EXPORTED_TABLES
from fairshot.workspace import changes, reviews, uploads

_SHOT_COLUMNS = [
    *("shot_id", "competition", "season", "match", "date", "team", "opponent", "player_id", "player"),
    *("period", "minute", "x", "y", "body_part", "situation", "goal", "provider_xg", "outcome", "provider"),
]


def shot_table(dataset: Dataset) -> pd.DataFrame:
    """One row per shot, penalties included."""
    shots = names.with_names(dataset, dataset.table("shots")).sort_values("date", kind="stable")
    return shots.assign(
        shot_id=public_ids(dataset, shots["shot_id"]),
        match=public_ids(dataset, shots["match_id"]),
        player_id=public_ids(dataset, shots["player_id"]),
        date=shots["date"].dt.strftime("%Y-%m-%d"),
        body_part=tables.stated_body_parts(shots),
    ).round({"x": 3, "y": 3})[_SHOT_COLUMNS]


def public_ids(dataset: Dataset, ids: pd.Series) -> pd.Series:
    """Ids as the provider writes them, so that they join to its files; with its name where two could be confused."""
    return tables.without_provider(ids) if len(dataset.providers) == 1 and not dataset.simulated else ids


def archive(dataset: Dataset) -> bytes:
    """A zip of the canonical tables, and of the uploads, labels and edits from which the dataset can be rebuilt."""
    from fairshot.ingest import labels
    from fairshot.ingest.own import mapping

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name in tables.SCHEMAS.keys() - {"actions"}:
            zipped.writestr(f"{EXPORTED_TABLES}/{name}.csv", spreadsheet.to_csv(dataset.table(name)))
        schema = tables.SCHEMAS["actions"]
        with (
            zipped.open(f"{EXPORTED_TABLES}/actions.parquet", "w", force_zip64=True) as file,
            pq.ParquetWriter(file, schema) as writer,
        ):
            for actions in dataset.actions():
                writer.write_table(pa.Table.from_pandas(actions, schema, preserve_index=False))
        batched = [
            (number, upload) for number, batch in enumerate(changes.batches(dataset.changes), 1) for upload in batch
        ]
        described: list[mapping.SheetMapping] = []
        for place, (number, upload) in enumerate(batched, 1):
            path = "/".join(map(safe_name, upload.name.split("/")))
            folder = f"uploads/{labels.BATCH_FOLDER}{number}"
            if f"{folder}/{path}" in zipped.NameToInfo:
                folder += f"/{place}"
            zipped.write(uploads.checked(dataset.folder / "uploads" / upload.sha256, upload.name), f"{folder}/{path}")
            described += [
                msgspec.structs.replace(it, only=it.only or f"{folder}/{path}")
                for it in map(mapping.from_json, upload.mappings)
            ]
        if described:
            zipped.writestr("mappings.json", msgspec.json.encode({mapping.MARKER: described}))
        zipped.writestr("work.json", own_work.file_for(dataset))
        zipped.writestr("reviews.json", reviews.everything(dataset.workspace, dataset.id))
        zipped.writestr(f"{EXPORTED_TABLES}/excluded_shots.csv", spreadsheet.to_csv(dataset.table("excluded_shots")))
        matches = dataset.table("matches")
        zipped.writestr(
            "labels.json", labels.file_for({m.match_id: (m.competition, m.season) for m in matches.itertuples()})
        )
    return content.getvalue()


def safe_name(name: str) -> str:
    """A file name that means the same on every system, and cannot lead out of its folder."""
    return re.sub(r"[^\w .()-]+", "_", name).strip(". ") or "_"
