import gzip
import hashlib
import json
import os
import random
import shutil
import threading
import zipfile

import pytest

import fairshot
from fairshot.features.xg.analysis import references
from fairshot.methods.xg import reference
from fairshot.workspace import Workspace, backup
from fairshot.workspace.disk import seals
from fairshot.workspace.people import keys
from fairshot.workspace.records import datasets, links
from tests.inputs import Match


@pytest.fixture
def zipped(furnished, run, tmp_path):
    assert run("backup", tmp_path / "backup.zip")[0] == 0
    return tmp_path / "backup.zip"


def test_a_restored_workspace_has_the_same_numbers_key_and_links(furnished, run, numbers, irreplaceable, tmp_path):
    kind, workspace = reference.WITH_FRAMES, Workspace.open()
    seals.write(workspace.reference_folder / f"{kind}.json", reference.shipped(chosen=["statsbomb"])[kind].to_json())
    seals.write(workspace.mappings_folder / "sheet.json", b'{"layout":"x"}')
    before = numbers(), irreplaceable(), references.fingerprint(fairshot.open_workspace()["Club"])
    assert run("backup", file := tmp_path / "backup.zip")[0] == 0
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600
    assert not any("results" in name for name in zipfile.ZipFile(file).namelist())
    shutil.rmtree(furnished)

    assert run("restore", file) == (0, "", f"Restored 2 datasets to {workspace.folder}.\n")
    assert (numbers(), irreplaceable(), references.fingerprint(fairshot.open_workspace()["Club"])) == before
    assert gzip.decompress(links.open_link(workspace, links.listed(workspace)[0].token).gzipped) == b"<p>The report</p>"
    assert workspace.read("PRAGMA journal_mode")[0][0] == "wal"
    assert os.name == "nt" or not furnished.stat().st_mode & 0o077


@pytest.mark.parametrize("since", ["nothing else", "the dataset was deleted", "the catalogue was damaged"])
def test_a_restore_brings_back_no_revoked_link_and_no_changed_key(since, furnished, run, tmp_path):
    workspace = Workspace.open()
    [revoked], old_key, club = links.listed(workspace), keys.make(workspace), datasets.listed(workspace)["Club"]
    other = links.make(workspace, club, links.REPORT, "Week 2", "Coach", 30, b"<p>Another</p>")
    run("backup", tmp_path / "backup.zip")
    links.revoke(Workspace.open(), revoked.token)
    new_key = keys.change(workspace)
    if since == "the dataset was deleted":
        datasets.erase(workspace, club)
    workspace.close()
    if since == "the catalogue was damaged":
        workspace.catalogue.write_bytes(b"not a database")
    for _ in range(2):
        status, _, err = run("restore", tmp_path / "backup.zip")
        assert status == 0 and "1 link was revoked since" in err and "key was changed" in err
        assert links.open_link(workspace, revoked.token) is None and links.open_link(workspace, other.token)
        assert not keys.holder(workspace, old_key)
        assert keys.holder(workspace, new_key) or since == "the catalogue was damaged"


def test_a_report_that_does_not_fit_on_the_disk_leaves_the_last_one_whole(furnished, run, run_apart, tmp_path):
    (folder := tmp_path / "reports").mkdir()
    file = folder / "week.html"
    assert run("report", "Club", "-o", file)[0] == 0
    before = file.read_bytes()
    ended = run_apart(furnished, "report", "Club", "-o", file, "--title", "Other", largest_file=len(before) // 2)
    assert ended["status"] == 2 and "week.html is full" in ended["err"]
    assert list(folder.iterdir()) == [file] and file.read_bytes() == before


def test_what_a_restore_replaces_is_moved_aside_whole(zipped, run, inputs, home):
    run("import", inputs / "second.csv", "--name", "Since")
    status, _, err = run("restore", zipped)
    [aside] = home.glob("before-restore-*")
    assert status == 0 and aside.name in err
    assert list(datasets.listed(Workspace.open())) == ["Club"]
    assert run("backup", zipped.with_name("again.zip"))[0] == 0
    assert backup.back_up(Workspace.open(aside), zipped.with_name("aside.zip")).lacks == []
    assert list(datasets.listed(Workspace.open(aside))) == ["Since", "Club"]


def test_a_workspace_that_is_in_use_is_not_replaced(zipped, run_apart, home):
    Workspace.open()
    assert "is in use" in run_apart(home, "restore", zipped)["err"]
    assert not list(home.glob("before-restore-*"))


def test_backups_made_during_imports_and_deletions_are_whole(runner, load, tmp_path):
    done = threading.Event()

    def work():
        try:
            for number in range(2):
                load({f"{1001 + number}.json": Match(str(number)).shot().bytes()}, "Growing")
                datasets.erase(runner.workspace, load({"1.json": Match().shot().bytes()}, "Passing").id)
        finally:
            done.set()

    threading.Thread(target=work).start()
    made = []
    while not done.wait(0.02):
        made.append(tmp_path / f"{len(made)}.zip")
        assert backup.back_up(runner.workspace, made[-1]).lacks == []
    assert "Growing" in backup.restore(made[-1], Workspace.at(tmp_path / "restored")).datasets


def test_a_dataset_that_is_deleted_during_a_backup_is_left_out(furnished, monkeypatch, tmp_path):
    workspace, write = Workspace.open(), backup._write

    def after_deleting(*arguments):
        for dataset_id in datasets.listed(workspace).values():
            datasets.erase(workspace, dataset_id)
        return write(*arguments)

    monkeypatch.setattr(backup, "_write", after_deleting)
    assert backup.back_up(workspace, tmp_path / "backup.zip") == backup.Summary(["kicks.csv"], [])


def test_a_backup_saves_the_rest_and_names_what_is_already_damaged(furnished, run, tmp_path):
    next(furnished.glob("datasets/*/models/*")).write_bytes(b"{}")
    for command in ("backup", "restore"):
        status, _, err = run(command, tmp_path / "backup.zip")
        assert status == 1 and "lacks model version 1 of Club" in err


def test_a_backup_replaces_no_file_and_needs_a_workspace(zipped, run, home):
    before = zipped.read_bytes()
    assert run("backup", zipped)[0] == 2 and zipped.read_bytes() == before
    shutil.rmtree(home)
    assert "There is no workspace" in run("backup", zipped.with_name("other.zip"))[2]
    assert [path.name for path in zipped.parent.iterdir()] == ["backup.zip"]


def test_a_backup_onto_a_full_disk_leaves_nothing(furnished, run_apart, tmp_path):
    (target := tmp_path / "stick").mkdir()
    ended = run_apart(furnished, "backup", target / "backup.zip", largest_file=40_000)
    assert ended["status"] == 2 and "room" in ended["err"]
    assert list(target.iterdir()) == []


def _with(entries, name, content):
    """As if the backup had been made that way."""
    manifest = json.loads(entries["fairshot-backup.json"])
    manifest["files"][name] = hashlib.sha256(content).hexdigest()
    return entries | {name: content, "fairshot-backup.json": json.dumps(manifest)}


def _newer_catalogue(entries):
    content = entries["catalogue.sqlite"]
    return _with(entries, "catalogue.sqlite", content[:63] + b"\x63" + content[64:])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _: {"events/1.json": b"[]"}, "is not a Fairshot backup"),
        (lambda entries: entries | {"fairshot-backup.json": b'{"fairshot_backup": 99}'}, "newer Fairshot"),
        (_newer_catalogue, "newer Fairshot"),
        (lambda entries: entries | {"fairshot-backup.json": b"[]"}, "damaged"),
        (lambda entries: _with(entries, "../outside.json", b"{}"), "no Fairshot backup does"),
        (lambda entries: _with(entries, "catalogue.sqlite", b"not a database"), "damaged"),
        (lambda entries: {name: it for name, it in entries.items() if "uploads" not in name}, "damaged"),
        (lambda entries: {name: b"x" if "models" in name else it for name, it in entries.items()}, "damaged"),
    ],
)
def test_a_zip_that_is_not_a_sound_backup_changes_nothing(change, cause, zipped, run, home, irreplaceable):
    before = irreplaceable(), sorted(home.iterdir())
    with zipfile.ZipFile(zipped) as archive:
        entries = change({name: archive.read(name) for name in archive.namelist()})
    with zipfile.ZipFile(zipped, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    status, _, err = run("restore", zipped)
    assert status == 2 and err.startswith(f"fairshot: {zipped}: ") and cause in err
    assert (irreplaceable(), sorted(home.iterdir())) == before


def test_any_damage_to_a_backup_is_refused_or_harmless(zipped, run, irreplaceable):
    before, content, rng, statuses = irreplaceable(), zipped.read_bytes(), random.Random(1), []
    for place in [*rng.sample(range(len(content)), 10), *rng.sample(range(len(content) - 700, len(content)), 30)]:
        zipped.write_bytes(content[:place] + bytes([rng.randrange(256)]) + content[place + 1 :])
        statuses.append(run("restore", zipped)[0])
        assert irreplaceable() == before
    assert set(statuses) == {0, 2}
