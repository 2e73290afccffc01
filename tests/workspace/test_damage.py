"""What can be computed again is, silently. Anything else is named, with what to do. Neither becomes a number."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from fairshot.datasets import remembered_mappings
from fairshot.datasets.dataset import open_dataset
from fairshot.errors import Damaged
from fairshot.features.any_sport.analysis import own_table
from fairshot.features.xg.analysis import references
from fairshot.methods.xg import reference
from fairshot.workspace import Workspace
from fairshot.workspace.disk import files, seals
from fairshot.workspace.records import links
from tests.inputs import Match

LEADERBOARD = ("leaderboard", "--dataset", "Club", "--min-shots", "5")


def flipped(content):
    place = random.Random(len(content)).randrange(len(content))
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


def damage(paths, how=flipped):
    paths = list(paths)
    assert paths
    for path in paths:
        path.write_bytes(how(path.read_bytes()))


@pytest.mark.parametrize(
    ("pattern", "how"),
    [
        ("*.parquet", flipped),
        ("*.parquet", lambda content: bytes(len(content))),
        ("result.json", lambda content: content.replace(b'"understat"', b'"simulated"').replace(b"Shots", b"Shotz")),
        ("result.json", lambda _: b"[1, 2]"),
        ("result.json", lambda content: json.dumps(json.loads(content) | {"facts": None}).encode()),
    ],
    ids=["a flipped bit", "zeroed", "other facts", "another shape", "no facts"],
)
def test_damaged_results_are_computed_again_without_a_word(pattern, how, furnished, run):
    before = run(*LEADERBOARD)
    damage(furnished.glob(f"datasets/*/results/*/{pattern}"), how)
    assert run(*LEADERBOARD) == before


def test_a_sound_table_with_other_numbers_is_not_believed(furnished, run):
    before, [file] = run(*LEADERBOARD), furnished.glob("datasets/*/results/leaderboard-*/0.parquet")
    pd.read_parquet(file).assign(rgax=9.0).to_parquet(file)
    assert run(*LEADERBOARD) == before


def test_a_table_is_hashed_once_and_only_if_it_is_read(load, monkeypatch):
    dataset, hashed, real = load({"1001.json": Match().shot().bytes()}), [], files.hashlib.file_digest
    files._sha256.cache_clear()
    monkeypatch.setattr(files.hashlib, "file_digest", lambda file, how: hashed.append(file.name) or real(file, how))
    for _ in range(3):
        open_dataset(dataset.runner, "Test").table("shots")
    assert ["shot_id" in pd.read_parquet(name) for name in hashed] == [True]


def test_damaged_actions_are_read_again(load, home):
    dataset = load({"1001.json": Match().shot().shot().bytes()})
    before = pd.concat(dataset.action_parts())
    damage(home.glob("datasets/*/results/read-*/actions.parquet"))
    pd.testing.assert_frame_equal(pd.concat(dataset.action_parts()), before)


@pytest.mark.parametrize("how", [flipped, lambda content: content[:-30], None], ids=["flipped", "cut", "missing"])
def test_a_damaged_upload_is_named_and_uploading_it_again_mends_it(how, furnished, inputs, run, numbers):
    before = numbers()
    [upload] = [file for file in furnished.glob("datasets/*/uploads/*") if file.read_bytes().startswith(b"PK")]
    damage([upload], how) if how else upload.unlink()
    run("prune", "--all")
    status, out, err = run(*LEADERBOARD)
    assert (status, out) == (2, "") and "first.zip is damaged or missing. Upload the same file again" in err
    assert run("import", inputs / "first.zip", "--name", "Club")[0] == 0
    assert numbers() == before


def test_a_damaged_table_of_ones_own_is_named_and_mended_likewise(runner, home):
    content = b"kicker,made\nA,1\nB,0\n"
    table = own_table.add(runner, "kicks.csv", content)
    damage(home.glob("datasets/*/uploads/*"), lambda content: content.replace(b"B,0", b"B,1"))
    damage(home.glob("datasets/*/results/*/result.json"))
    with pytest.raises(Damaged, match=r"kicks\.csv is damaged"):
        table.read()
    assert own_table.add(runner, "kicks.csv", content).kept.path(runner.workspace).read_bytes() == content


def test_a_damaged_model_is_named_and_a_refit_replaces_it(furnished, inputs, run, numbers):
    damage(furnished.glob("datasets/*/models/*"), lambda content: content.replace(b"0.1", b"0.2", 1))
    run("import", inputs / "second.csv", "--name", "Club")
    status, out, err = run(*LEADERBOARD)
    assert (status, out) == (2, "") and "xG model is damaged" in err and "--refit" in err
    assert json.loads(run("xg", "--dataset", "Club", "--refit")[1])["model_version"] == 2
    numbers()


def test_a_damaged_reference_model_is_named_and_a_damaged_mapping_forgotten(runner, load):
    workspace, kind = runner.workspace, reference.WITHOUT_FRAMES
    file = seals.write(
        workspace.reference_folder / f"{kind}.json", reference.shipped(chosen=["statsbomb"])[kind].to_json()
    )
    dataset = load(
        {"a.csv": b"across,up\n90,30\n"},
        mapping={"coordinates": {"system": "metres"}, "columns": {"x": "across", "y": "up"}},
    )
    assert references.in_use(dataset)[kind] and remembered_mappings.by_layout(workspace)
    damage([file, *workspace.mappings_folder.iterdir()])
    with pytest.raises(Damaged, match=kind):
        references.in_use(dataset)
    assert remembered_mappings.by_layout(workspace) == {}


@pytest.mark.parametrize(
    "how",
    [
        lambda content: content.replace(b'"chance":0.25', b'"chance":0.75'),
        lambda content: content.replace(b"first.zip", b"firsT.zip"),
        lambda content: content.replace(b"fitted_at REAL", b"fitted_au REAL"),
        lambda content: content[: len(content) // 2],
        lambda content: bytes(4096) + content[4096:],
        lambda content: content[:8192] + bytes(4096) + content[12288:],
        lambda _: b"",
        None,
    ],
    ids=["a review", "the log", "the schema", "cut", "no header", "a zeroed page", "empty", "missing"],
)
def test_a_damaged_catalogue_is_refused_until_a_backup_is_restored(how, furnished, run, tmp_path):
    catalogue = furnished / "catalogue.sqlite"
    run("backup", tmp_path / "backup.zip")
    damage([catalogue], how) if how else catalogue.unlink()
    status, out, err = run(*LEADERBOARD)
    assert (status, out) == (2, "") and "catalogue.sqlite is damaged or missing. Restore a backup" in err
    assert run("restore", tmp_path / "backup.zip")[0] == 0
    assert run("shots", "--dataset", "Club")[0] == 0


def test_a_damaged_link_is_not_served(furnished):
    [link] = links.listed(workspace := Workspace.open())
    workspace.write("UPDATE links SET content = ?", flipped(links.open_link(workspace, link.token).gzipped))
    assert links.open_link(workspace, link.token) is None


@pytest.mark.parametrize("killed", [False, True], ids=["stopped", "killed while its upgrade was in the log"])
def test_a_newer_workspace_is_refused_untouched_by_every_command(killed, furnished, inputs, run, home, tmp_path):
    run("backup", tmp_path / "backup.zip")
    newer = furnished.rename(tmp_path / "newer")
    with closing(sqlite3.connect(newer / "catalogue.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
        if not killed:
            connection.close()
        shutil.copytree(newer, home)

    def state():
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in [home, *home.rglob("*")]
        }

    before, sheet = state(), inputs / "second.csv"
    for argv in [
        ["--no-browser"],
        ["key", "--change"],
        ["import", sheet, "--name", "Club"],
        ["shots", sheet],
        ["residual", sheet, "--outcome", "result", "--actor", "player"],
        LEADERBOARD,
        ["share", "Club"],
        ["prune", "--all"],
        ["backup", tmp_path / "another.zip"],
        ["restore", tmp_path / "backup.zip"],
    ]:
        status, _, err = run(*argv)
        assert status == 2 and "newer Fairshot" in err, argv
    assert state() == before
