"""A workspace as one zip, and back again. It holds all that cannot be computed again, and no results."""

import errno
import hashlib
import lzma
import re
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from fairshot.errors import Damaged, FairshotError, StorageFault, no_room
from fairshot.roles import Right
from fairshot.workspace import migrations, schema, withdrawn
from fairshot.workspace.catalogue import SET_ASIDE, Workspace, copy_catalogue
from fairshot.workspace.disk import files, scratch, seals
from fairshot.workspace.people import access, keys, restoring
from fairshot.workspace.records import changes, datasets, links, models, own_tables, saved

_MANIFEST, _CATALOGUE = "fairshot-backup.json", "catalogue.sqlite"
_MOST_MANIFEST_BYTES = 256 * 2**20
_OWN_NAME = re.compile(
    r"catalogue\.sqlite|(mappings|reference_models)/\w[\w .()-]*\.json"
    r"|datasets/[0-9a-f]{16}/(uploads|models|clips)/[0-9a-f]{64}"
)
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    ValueError,
    KeyError,
    lzma.LZMAError,
    msgspec.DecodeError,
)


class _Format(msgspec.Struct):
    fairshot_backup: int


class _Manifest(_Format):
    files: dict[str, str]  # name -> SHA-256
    lacks: list[str]


@dataclass(frozen=True)
class Summary:
    datasets: list[str]
    lacks: list[str]  # what was already damaged or missing when the backup was made
    set_aside: Path | None = None  # where a restore moved the workspace that was there
    links_kept_shut: int = 0  # revoked since the backup
    key_changed: bool = False  # since the backup, some of whose keys are therefore not restored


def back_up(workspace: Workspace, target: Path) -> Summary:
    """Files are stored before the rows that name them, so a copy of the catalogue says what else to take."""
    access.require(workspace, Right.ADMIN)
    if target.exists():  # it may be the only good copy
        raise FairshotError(f"{target}: exists already, and a backup never replaces a file. Choose another name.")
    if not target.parent.is_dir():
        raise FairshotError(f"{target.parent}: there is no such folder.")
    with scratch.folder(target.parent) as place, closing(Workspace(place)) as copy:
        draft = place / "backup.zip"
        draft.touch(mode=0o600)
        while True:
            _snapshot(workspace, copy)
            try:
                lacks = _write(workspace, copy, draft)
            except FileNotFoundError:  # a dataset was deleted under our hands
                if _ids(copy) <= _ids(workspace):
                    raise
            else:
                if _ids(copy) <= _ids(workspace):
                    break
        files.put_in_place(draft, target)
        return Summary(_names(copy), lacks)


def restore(source: Path, workspace: Workspace) -> Summary:
    """All of the backup is unpacked and checked before anything is changed. What was there is moved aside."""
    with _zip_faults(source), source.open("rb") as stream, zipfile.ZipFile(stream) as archive:
        manifest = _manifest_of(archive, source)
        _refuse_if_in_use(workspace)
        workspace.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if sum(archive.getinfo(name).file_size for name in manifest.files) > files.room(workspace.folder):
            raise StorageFault(no_room(workspace.folder))
        # Inside the workspace's folder, which may be a disk of its own that cannot itself be renamed.
        with scratch.folder(workspace.folder) as place:
            for name, sha256 in manifest.files.items():
                _unpack(archive, name, sha256, place / name)
            names = _prepared(place, source)
            _refuse_if_in_use(workspace)
            with closing(Workspace(place)) as unpacked:
                shut, key_changed = _keep_revoked(unpacked, workspace), restoring.keep_as_today(unpacked, workspace)
            return Summary(names, manifest.lacks, _swap_in(unpacked, workspace), shut, key_changed)


def _snapshot(workspace: Workspace, copy: Workspace) -> None:
    """Work that is under way is left out."""
    copy.close()
    copy.catalogue.unlink(missing_ok=True)
    with workspace.reading() as connection, copy.in_plain_words():
        copy_catalogue(connection, copy.catalogue)
    for table in ("jobs", "deliveries"):
        copy.write(f"DELETE FROM {table}")
    copy.write("DELETE FROM keys WHERE kind = ?", keys.INVITATION)  # or a restore would let one be used twice


def _write(workspace: Workspace, copy: Workspace, draft: Path) -> list[str]:
    hashes, lacks = {}, []
    wanted = dict(_named_in(copy))
    copy.close()  # which folds its log into the one file
    sealed = [*workspace.mappings_folder.glob("*.json"), *workspace.reference_folder.glob("*.json")]
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.write(copy.catalogue, _CATALOGUE)
        hashes[_CATALOGUE] = str(files.sha256_of(copy.catalogue))
        for name, description in wanted.items():
            if files.is_intact(file := workspace.folder / name):
                archive.write(file, name, zipfile.ZIP_STORED if zipfile.is_zipfile(file) else None)
                hashes[name] = file.name
            else:
                lacks.append(description)
        for file in sealed:
            name, content = file.relative_to(workspace.folder).as_posix(), file.read_bytes()
            if seals.unsealed(content) and _OWN_NAME.fullmatch(name):
                archive.writestr(name, content)
                hashes[name] = hashlib.sha256(content).hexdigest()
            else:
                lacks.append(name)
        archive.writestr(_MANIFEST, msgspec.json.encode(_Manifest(migrations.latest_format(), hashes, lacks)))
    return lacks


def _named_in(catalogue: Workspace) -> Iterator[tuple[str, str]]:
    """Each file that the catalogue relies on, undone and deleted ones too, and what the analyst would call it."""
    for name, dataset_id in catalogue.read("SELECT name, id FROM datasets"):
        folder = f"datasets/{dataset_id}"
        for entry in changes.log(catalogue, dataset_id):
            for upload in entry.change.uploads if isinstance(entry.change, changes.Added) else ():
                yield f"{folder}/uploads/{upload.sha256}", f"{upload.name} of {name}"
        for pin in models.pins(catalogue, dataset_id, None):
            yield f"{folder}/models/{pin.sha256}", f"model version {pin.number} of {name} ({pin.kind})"
        bodies = catalogue.read("SELECT body FROM deleted WHERE dataset = ? AND kind = 'model'", dataset_id)
        deleted = [msgspec.json.decode(row["body"], type=saved.NamedModel) for row in bodies]
        for model in (*saved.listed(catalogue, dataset_id, saved.NamedModel), *deleted):
            yield f"{folder}/models/{model.sha256}", f"the model {model.name} of {name}"
    for table in own_tables.listed(catalogue, deleted_too=True):
        yield f"datasets/{table.dataset_id}/uploads/{table.sha256}", f"the table {table.name}"
    for clip in sorted(links.clips_in_use(catalogue)):
        yield clip.relative_to(catalogue.folder).as_posix(), "a clip of a shared playlist"


def _ids(workspace: Workspace) -> set[str]:
    return {row["id"] for row in workspace.read("SELECT id FROM datasets")}


def _names(workspace: Workspace) -> list[str]:
    return [*datasets.listed(workspace), *(table.name for table in own_tables.listed(workspace))]


@contextmanager
def _zip_faults(source: Path) -> Iterator[None]:
    try:
        yield
    except (*_ZIP_FAULTS, OSError) as error:
        # A wrong offset shows as an invalid seek, and a wrong method of compression as an error without a number.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise FairshotError(f"{source}: is damaged, or is not a Fairshot backup. Nothing was changed.") from error


def _manifest_of(archive: zipfile.ZipFile, source: Path) -> _Manifest:
    if _MANIFEST not in archive.namelist():
        raise FairshotError(f"{source}: is not a Fairshot backup. To bring in data, use “fairshot import”.")
    with archive.open(_MANIFEST) as stream:
        content = stream.read(_MOST_MANIFEST_BYTES)
    if msgspec.json.decode(content, type=_Format).fairshot_backup > migrations.latest_format():
        raise _newer(source)
    manifest = msgspec.json.decode(content, type=_Manifest)
    for name in (*archive.namelist(), *manifest.files):
        if name != _MANIFEST and not _OWN_NAME.fullmatch(name):
            raise FairshotError(f"{source}: holds {name!r}, which no Fairshot backup does. Nothing was changed.")
    if _CATALOGUE not in manifest.files:
        raise KeyError(_CATALOGUE)
    return manifest


def _newer(source: Path) -> FairshotError:
    return FairshotError(f"{source}: was made by a newer Fairshot. Upgrade to restore it.")


def _refuse_if_in_use(workspace: Workspace) -> None:
    if workspace.catalogue.exists() and workspace.in_use_elsewhere():
        raise FairshotError(f"The workspace {workspace.folder} is in use. Stop Fairshot, and restore again.")


def _unpack(archive: zipfile.ZipFile, name: str, sha256: str, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(mode=0o600)
    with archive.open(name) as packed, file.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked, files.BLOCK_BYTES)
    files.flush(file)
    if files.sha256_of(file) != sha256:
        raise zipfile.BadZipFile(name)


def _prepared(place: Path, source: Path) -> list[str]:
    """Checks and migrates the unpacked catalogue, and gives each dataset its folders."""
    if schema.version_on_disk(Workspace(place).catalogue) > migrations.latest_format():
        raise _newer(source)
    try:
        with closing(Workspace(place)):
            unpacked = Workspace.open(place)
            for dataset_id in _ids(unpacked):
                if not re.fullmatch("[0-9a-f]{16}", dataset_id):  # it is used as a folder's name
                    raise ValueError(dataset_id)
                datasets.make_folders(unpacked, dataset_id)
            return _names(unpacked)
    except Damaged as error:
        raise zipfile.BadZipFile(_CATALOGUE) from error


def _keep_revoked(unpacked: Workspace, workspace: Workspace) -> int:
    """Revokes the links that were revoked since the backup, and counts them."""
    with suppress(StorageFault, sqlite3.Error), closing(workspace):  # then the marks alone must do
        # What was revoked under format 1, or on another computer, has left no mark here.
        for row in workspace.read("SELECT token FROM links WHERE revoked"):
            withdrawn.record(workspace.folder, row["token"])
    tokens = [row["token"] for row in unpacked.read("SELECT token FROM links WHERE NOT revoked")]
    shut = [token for token in tokens if withdrawn.includes(workspace.folder, token)]
    for token in shut:
        links.revoke(unpacked, token)
    return len(shut)


def _swap_in(unpacked: Workspace, workspace: Workspace) -> Path | None:
    """The catalogue is the first to leave and the last to arrive, so a mixture of the two can never be opened."""
    workspace.close()
    old = [path for path in _parts_of(workspace) if path.exists()]
    aside = None
    if old:
        aside = Path(tempfile.mkdtemp(prefix=f"{SET_ASIDE}{time.strftime('%Y-%m-%d')}-", dir=workspace.folder))
        for path in old:
            path.rename(aside / path.name)
    for path in reversed(_parts_of(unpacked)):
        if path.exists():
            path.rename(workspace.folder / path.name)
    files.flush(workspace.folder)
    return aside


def _parts_of(workspace: Workspace) -> list[Path]:
    catalogue = [workspace.folder / f"{_CATALOGUE}{suffix}" for suffix in ("", "-wal", "-shm")]
    return [*catalogue, workspace.datasets_folder, workspace.mappings_folder, workspace.reference_folder]
