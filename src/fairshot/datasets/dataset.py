"""A dataset as it stands, and the way to its tables and results."""

import contextlib
import functools
import importlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa

from fairshot import tables
from fairshot.datasets.stored import stored
from fairshot.datasets.stored_parts import PartCache, StoredPart
from fairshot.errors import BadFile, FairshotError, NeedsData
from fairshot.ingest import past
from fairshot.needs import LACKING, SUPPLIED_BY, Has
from fairshot.workspace import Workspace, results
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import changes, datasets, saved, uploads
from fairshot.workspace.records.changes import Change
from fairshot.workspace.records.saved import S
from fairshot.workspace.results import Rows

if TYPE_CHECKING:
    from fairshot.ingest.assembly.assemble import Edits
    from fairshot.ingest.files.archives import Member
    from fairshot.ingest.parts import Source

# Part of the key of a dataset's tables: raise it when a reader's output changes, or the way that files are joined.
INGEST_VERSION = 9


class Dataset:
    """One version of a dataset: its log of changes, and the tables that those give.

    `shots`, `actions` and `matches` are for Python's users. Features read `table` and `action_parts`.
    """

    def __init__(
        self, runner: Runner, id: str, name: str, changes: tuple[Change, ...], day: date | None = None
    ) -> None:
        self.runner, self.id, self.name, self.changes, self.day = runner, id, name, changes, day

    def as_of(self, day: date | str | None) -> "Dataset":
        """As it would have been at the end of that day, with models of its own. None changes nothing."""
        return Dataset(self.runner, self.id, self.name, self.changes, past.day_of(day)) if day else self

    def require_today(self, what: str) -> None:
        if self.day:
            raise NeedsData(f"{what} is for today's data, and this is as of {self.day:%d %b %Y}. Clear that date.")

    @property
    def shots(self) -> pd.DataFrame:
        """Penalties included, with names and with what each freeze frame shows."""
        return _frames().shots(self)

    @property
    def actions(self) -> pd.DataFrame:
        """In order. Places are metres on 105 x 68, attacking towards x = 105, with y = 0 on the attacker's right."""
        return _frames().actions(self)

    @property
    def matches(self) -> pd.DataFrame:
        return _frames().matches(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and all(
            getattr(self, it) == getattr(other, it) for it in ("folder", "name", "changes", "day")
        )

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}>"

    def _repr_html_(self) -> str:
        return str(_frames().summary(self).rename_axis(columns=self.name).to_html())

    @property
    def workspace(self) -> Workspace:
        return self.runner.workspace

    @property
    def folder(self) -> Path:
        return self.workspace.dataset_folder(self.id)

    @functools.cached_property
    def version(self) -> str:
        log = self.changes
        return results.key_for(
            "tables",
            INGEST_VERSION,
            changes.batches(log),
            changes.reread(log),
            changes.answers(log),
            changes.labels(log),
            changes.excluded(log),
            changes.merges(log),
            changes.separated(log),
            *[str(self.day)] * bool(self.day),
        )

    def after(self, *made: Change) -> "Dataset":
        """As it would be with these changes."""
        return Dataset(self.runner, self.id, self.name, (*self.changes, *made), self.day)

    def with_runner(self, runner: Runner) -> "Dataset":
        """Always another object: what caches keep must not keep alive the one that `fairshot.load` cleans up after."""
        twin = Dataset(runner, self.id, self.name, self.changes, self.day)
        vars(twin).update(vars(self) if runner is self.runner else {"version": self.version})
        return twin

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Dataset, (self.runner, self.id, self.name, self.changes, self.day)

    def progress(self, share: float = 0.0) -> None:
        """Work calls this between its steps, from 0 to 1. It is also where a cancelled job stops."""
        self.runner.report(share)

    def reloaded(self) -> "Dataset":
        return load_dataset(self.runner, self.name, self.id)

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """A canonical table other than actions, or `files` (what became of each), or `excluded_shots`."""
        return self._tables.by_name[name].read(columns)

    def rows(self, name: str, column: str, values: Sequence[str]) -> pd.DataFrame:
        """The rows of a `table` that have one of the `values` in `column`."""
        return self._tables.by_name[name].where(column, values)

    def action_parts(
        self, columns: Sequence[str] | None = None, match_ids: Collection[str] | None = None
    ) -> Iterator[pd.DataFrame]:
        """The actions of a few whole matches at a time. With `match_ids`, only the parts that hold those are opened."""
        from fairshot.ingest.assembly.duplicates import from_kept
        from fairshot.ingest.assembly.merges import with_merges
        from fairshot.ingest.providers.wyscout.lists import with_listed

        wanted = list(columns or tables.SCHEMAS["actions"].names)
        copies, errors = self.table("copies").query("kept"), changes.excluded(self.changes)
        if match_ids is not None:
            copies = copies[copies["match_id"].isin(match_ids)]
        sources = self.table("files", ["source"])["source"]
        overruled = self.table("overruled").set_index("action_id")["result"]
        ids = ["action_id", "result"] if errors or len(overruled) else []
        listed = self.table("listed_actions")
        ids += ["order", "period", "elapsed_s"] * bool(len(listed))
        for part in self._parts_with(sources[sources.isin(copies["source"])].tolist()):
            read = part.arrow("actions", list(dict.fromkeys(["source", "match_id", *ids, *wanted]))).to_pandas()
            if "result" in ids:
                read = read[~read["action_id"].isin(errors)]
                read = read.assign(result=read["action_id"].map(overruled).astype("str").fillna(read["result"]))
            if len(kept := from_kept(read, copies)):
                yield with_merges(with_listed(kept, listed)[wanted], self.merges)

    @functools.cached_property
    def merges(self) -> dict[str, str]:
        """Each id that the analyst has merged, or that is linked across providers -> the id that it is now under."""
        from fairshot.ingest.assembly.identities import final_ids

        linked = final_ids(self.table("links"))
        return {old: linked.get(new, new) for old, new in changes.merges(self.changes).items()} | linked

    def fully_recorded(self) -> pd.DataFrame:
        """The matches with all their events, as opposed to their shots and little else."""
        return _fully_recorded(self.table("matches"), self.table("shots", ["match_id"]))

    @property
    def has(self) -> set[Has]:
        return set(self._tables.has)

    @property
    def providers(self) -> list[str]:
        return list(self._tables.providers)

    @property
    def simulated(self) -> bool:
        return tables.SIMULATED in self.providers

    def require(self, *needs: Has) -> None:
        for need in needs:
            if need not in self.has:
                by = f" by {self.day:%d %b %Y}" if self.day else ""
                raise NeedsData(f"{self.name} has no {LACKING[need]}{by}. Add {SUPPLIED_BY[need]}.")

    def saved(self, kind: type[S]) -> list[S]:
        """What the analyst keeps with it, such as templates or lists."""
        return saved.listed(self.workspace, self.id, kind)

    def save(self, thing: S, replace: bool = True) -> None:
        saved.save(self.workspace, self.id, thing, replace)

    def delete(self, thing: S) -> None:
        saved.delete(self.workspace, self.id, thing)

    @functools.cached_property
    def _tables(self) -> "_Tables":
        return _tables(self)

    def _parts_with(self, sources: Sequence[str], incoming: Path | None = None) -> list[StoredPart]:
        if not all(map((cache := self._part_cache(incoming)).__contains__, sources)):  # results are safe to delete
            reread = (part for batch in readings(self, incoming) for part in batch)
            cache.include(part.result for part in reread)
        return cache.parts(sources)

    def _part_cache(self, incoming: Path | None = None) -> PartCache:
        return PartCache(self.workspace, self.id, INGEST_VERSION, lambda sources: self._parts_with(sources, incoming))

    def foundations(self) -> set[str] | None:
        """The keys of the tables, and of the parts that they are built from. None until they have been built."""
        if built := _tables.on_disk(self):
            with contextlib.suppress(results.Lost):
                sources, cache = (
                    built.arrow(built.facts["value"]["by_name"]["sources"])["source"].to_pylist(),
                    self._part_cache(),
                )
                return {built.key, *(part.result.key for part in cache.parts(filter(cache.__contains__, sources)))}
        return None


def open_dataset(runner: Runner, name: str) -> Dataset:
    entry = datasets.find(runner.workspace, name)
    if entry is None:
        known = ", ".join(datasets.listed(runner.workspace)) or "none"
        raise FairshotError(f"There is no dataset called {name}. The workspace has: {known}.")
    return load_dataset(runner, *entry)


def load_dataset(runner: Runner, name: str, dataset_id: str) -> Dataset:
    log = changes.log(runner.workspace, dataset_id)
    return Dataset(runner, dataset_id, name, tuple(entry.change for entry in log if not entry.undone))


def readings(dataset: Dataset, incoming: Path | None = None) -> list[list[StoredPart]]:
    """What the readers made of each batch of uploads, some of which may still be `incoming`."""
    from fairshot.ingest import parts
    from fairshot.ingest.providers import pairs
    from fairshot.ingest.sheets.own.reader import BEFORE_EXPORTS, TEMPLATES_IN_METRES

    batches_read, halves, cache = [], [], dataset._part_cache(incoming)
    for batch in changes.batches(dataset.changes):
        sources = []
        for upload in batch:
            file = dataset.folder / "uploads" / upload.sha256
            file = incoming / upload.sha256 if incoming and (incoming / upload.sha256).exists() else file
            mappings = (*upload.mappings, *[TEMPLATES_IN_METRES.to_json()] * upload.templates_in_metres)
            mappings += (BEFORE_EXPORTS.to_json(),) * (not upload.exports_known)
            sources += [
                parts.Source(upload.name, upload.sha256, file, member, mappings, upload.encoding_of(member.path))
                for member in _members(file, upload.name)
            ]
        batches_read.append(_read(dataset, cache, sources))
        waiting = {half.pop("source"): pairs.Half(**half) for part in batches_read[-1] for half in part.halves}
        halves.append(
            [replace(source, half=waiting[source.id]) for source in sources if waiting and source.id in waiting]
        )
    return [
        [*alone, *_read(dataset, cache, paired)]
        for alone, paired in zip(batches_read, parts.paired(halves), strict=True)
    ]


def _members(file: Path, name: str) -> list["Member"]:
    """An upload that had files when it was imported, and now has none or cannot be opened, is damaged."""
    from fairshot.ingest.files import archives

    with contextlib.suppress(BadFile, OSError):
        if members := archives.members(file, name):
            return members
    return archives.members(uploads.checked(file, name), name)


def _read(dataset: Dataset, cache: PartCache, sources: Sequence["Source"]) -> list[StoredPart]:
    """Only the sources that are not in the cache yet are read."""
    from fairshot.ingest import parts

    unread = parts.split([source for source in sources if source.id not in cache])
    for source in (it for part in unread for one in part for it in (one, one.partner) if it):
        if source.stored_at.parent == dataset.folder / "uploads":  # incoming ones were hashed as they were copied
            uploads.checked(source.stored_at, source.upload)
    with contextlib.closing(parts.read_parts(unread)) as reading:  # a cancelled job lets its workers go at once
        for done, read in enumerate(reading, start=1):
            cache.store(read)
            dataset.progress(0.9 * done / len(unread))
    return cache.parts(source.id for source in sources)


@dataclass(frozen=True)
class _Tables:
    by_name: dict[str, Rows]
    has: list[Has]
    providers: list[str]


@stored(version=1, job="Building the tables")
def _tables(dataset: Dataset) -> _Tables:
    from fairshot.ingest import parts
    from fairshot.ingest.assembly import assemble

    if dataset.day:
        today = Dataset(dataset.runner, dataset.id, dataset.name, dataset.changes)
        return _held(past.as_they_stood({name: today.table(name) for name in today._tables.by_name}, dataset.day))
    in_batches = [(batch, part) for batch, batch_parts in enumerate(readings(dataset)) for part in batch_parts]
    read = {
        name: pa.concat_tables([schema.empty_table(), *(part.arrow(name) for _, part in in_batches)])
        .combine_chunks()
        .to_pandas()
        for name, schema in parts.SCHEMAS.items()
        if name not in ("actions", "halves", "mappings")
    }
    read["files"]["batch"] = [batch for batch, part in in_batches for _ in part.sources]
    read["files"] = read["files"][read["files"]["status"] != parts.WAITING]
    built = assemble.assemble(read, _edits(dataset.changes, read["files"]))
    errors = built["shots"]["shot_id"].isin(changes.excluded(dataset.changes))
    built |= {"shots": built["shots"][~errors], "excluded_shots": built["shots"][errors]}
    built["sources"] = pd.DataFrame(
        {"source": sorted({it for _, part in in_batches for it in part.sources})}, dtype="str"
    )
    return _held(built)


def _held(built: dict[str, pd.DataFrame]) -> _Tables:
    return _Tables(
        {name: Rows(table.reset_index(drop=True)) for name, table in built.items()},
        _has(built),
        sorted(set(built["matches"]["provider"]) or set(built["results"]["provider"])),
    )


def _edits(log: Sequence[Change], files: pd.DataFrame) -> "Edits":
    """The log names a file by its upload and its path, and the tables name it by its source."""
    from fairshot.ingest.assembly import assemble, overlaps

    source = {changes.File(it.sha256, it.file): it.source for it in files.itertuples()}
    old = {upload.sha256 for upload in changes.uploads(log).values() if upload.format_1}
    return assemble.Edits(
        changes.labels(log),
        changes.merges(log),
        [
            overlaps.Answer(word, source[it.later], source[it.earlier], frozenset(it.rows))
            for word, it in changes.answers(log)
            if it.later in source and it.earlier in source
        ],
        [source[file] for file in source.keys() - set(changes.reread(log)) if file.sha256 in old],
        set(map(frozenset, changes.separated(log))),
    )


def _fully_recorded(matches: pd.DataFrame, shots: pd.DataFrame) -> pd.DataFrame:
    counts = shots["match_id"].value_counts().reindex(matches["match_id"], fill_value=0).to_numpy()
    return matches[matches["actions"] - matches["context_actions"].fillna(0) > 2 * counts]


def _has(built: dict[str, pd.DataFrame]) -> list[Has]:
    shots, matches = built["shots"], built["matches"]
    present = {
        Has.SHOTS: len(shots),
        Has.OUTCOMES: shots["goal"].count(),
        Has.FREEZE_FRAMES: len(built["freeze_frames"]),
        Has.PLACEMENT: shots["end_y"].count(),
        Has.ALL_EVENTS: len(_fully_recorded(matches, shots)),
        Has.MINUTES: len(built["appearances"]) + len(built["player_seasons"]),
        Has.DATES: matches["date"].count(),
        Has.PROVIDER_XG: shots["provider_xg"].count(),
        Has.TOTALS: len(built["totals"]),
    }
    return [has for has, count in present.items() if count]


def _frames() -> ModuleType:
    return importlib.import_module("fairshot.datasets.frames")  # which itself needs `Dataset`
