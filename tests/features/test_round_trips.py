"""An export comes back identical, and no sequence of changes loses a shot or counts one twice."""

import io
import json
import random
import zipfile

import pandas as pd
import pytest

from fairshot import tables
from fairshot.datasets.dataset import open_dataset
from fairshot.features.data.analysis import editing, export, overlaps
from fairshot.features.model_lab.analysis import named_models
from fairshot.features.players.analysis import metrics
from fairshot.features.trust.analysis import predictions, standings
from fairshot.features.xg.analysis import xg
from fairshot.methods.xg.recipe import Recipe
from fairshot.shell import cli
from fairshot.workspace import backup
from fairshot.workspace.records import datasets, models, reviews, saved
from tests.ingest.test_overlaps import METRES, answered, shots
from tests.inputs import Match, as_csv, understat_row, understat_season, zipped


@pytest.fixture
def club(load, runner):
    load({"1001.json": Match().shot().shot().bytes(), "../=x?.csv": as_csv([understat_row()])})
    load({"1001.json": Match("corrected").shot(outcome="Goal").bytes()})
    load({"b.csv": as_csv([understat_row(2, player_id=2), understat_row(3)])})
    load({"weeks.zip": zipped({"inner.zip": zipped({"week.csv": as_csv(shots())})})}, mapping=METRES)
    dataset = answered(load({"week.csv": as_csv(shots(7, y=30))}), "replace")
    editing.relabel(dataset, [(["statsbomb:1001"], "Youth Cup", "2024")])
    editing.merge(dataset, "understat:2", "understat:498")
    editing.leave_out(dataset, ["understat:3"], "not a shot")
    saved.save(runner.workspace, dataset.id, saved.PlayerList("Watch", {"understat:498": "quick"}))
    reviews.enter(runner.workspace, dataset.id, "Coach", [reviews.Guess("understat:1", 0.25, 0.125, 1)])
    load({"somebody else's.csv": as_csv([understat_row(50)])})
    editing.set_undone(dataset, editing.history(dataset)[-1].number, True)
    return dataset.reloaded()


def test_an_export_comes_back_identical_any_number_of_times(club, load, runner):
    first, held = export.archive(club), {name: club.table(name) for name in tables.SCHEMAS.keys() - {"actions"}}
    assert not any(".." in name or "else" in name for name in zipfile.ZipFile(io.BytesIO(first)).namelist())
    for _ in range(4):
        datasets.erase(runner.workspace, club.id)
        club = load({"Premier League 2018-19.zip": first})
        assert export.archive(club) == first
    for name, table in held.items():
        pd.testing.assert_frame_equal(club.table(name), table)
    assert export.archive(load({"again.zip": first})) == first


def test_an_export_that_was_unpacked_or_zipped_again_comes_back_too(club, load, add, tmp_path, runner):
    first = export.archive(club)
    with zipfile.ZipFile(io.BytesIO(first)) as archive:
        archive.extractall(tmp_path / "Test")
        again = {f"Test/{name}": archive.read(name) for name in archive.namelist()} | {"__MACOSX/._Test": b"\0"}
    assert cli.main(["import", str(tmp_path / "Test"), "--name", "Unpacked"]) == 0
    assert export.archive(open_dataset(runner, "Unpacked")) == first
    assert export.archive(load({"Test.zip": zipped(again)}, "Zipped again")) == first
    small = export.archive(load({"1001.json": Match().shot().bytes()}, "Small"))
    assert "by itself" in add({"outer.zip": zipped({"inner.zip": small})}, "Nested").problems[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda name, content: content + b"\n" if name.endswith("b.csv") else content, "has been changed"),
        (lambda name, content: None if name.endswith("b.csv") else content, "it lacks"),
        (lambda name, content: content.replace(b'"format":2', b'"format":99'), "newer Fairshot"),
        (lambda name, content: b"[" if name == "reviews.json" else content, "damaged or incomplete"),
    ],
)
def test_an_export_that_is_not_whole_changes_nothing(load, add, runner, change, cause):
    with zipfile.ZipFile(io.BytesIO(export.archive(load({"b.csv": as_csv([understat_row()])})))) as archive:
        changed = {name: change(name, archive.read(name)) for name in archive.namelist()}
    [problem] = add({"e.zip": zipped({name: it for name, it in changed.items() if it is not None})}, "New").problems
    assert cause in problem and list(datasets.listed(runner.workspace)) == ["Test"]


def test_models_and_predictions_travel_and_the_receivers_model_stays_in_use(load, runner):
    league = load({"season.csv": as_csv(understat_season(64))})
    named_models.save(league, "Plain", Recipe("logistic"))
    ranked = standings.standings(league, metrics.available(league)["rgax"])
    predictions.freeze(ranked, "Coach", predictions.OUTSCORE_XG, ["understat:0"])
    league = load({"later.csv": as_csv(understat_season(8, first_match=1064, seed=5))})
    content, scorecard = export.archive(league), predictions.scorecards(league)[0].groups

    again = load({"export.zip": content}, "Again")
    pd.testing.assert_frame_equal(xg.scored(again).shots, xg.scored(league).shots)
    plain = named_models.listed(again)[0]
    assert plain.dataset_id == again.id and json.loads(named_models.to_json(again, plain))["card"]["name"] == "Plain"

    in_use = xg.scored(load({"1001.json": Match().shot(outcome="Goal").bytes()}, "Other")).pin.sha256
    for _ in range(2):
        other = load({"export.zip": content}, "Other")
    assert xg.scored(other).pin.sha256 == in_use and len(models.pins(runner.workspace, other.id)) == 3
    [same] = predictions.scorecards(other)
    pd.testing.assert_frame_equal(same.groups, scorecard)


def what_counts(uploads):
    """The simple model: each match's shots, after every upload that stands, with its answer."""
    held = {}
    for match, rows, word in uploads.values():
        earlier = held.get(match, frozenset())
        held[match] = rows if earlier <= rows else {"replace": rows, "add": earlier | rows, "keep": earlier}[word]
    return sorted((f"sheet:{match}", *row) for match, rows in held.items() for row in rows)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
def test_random_uploads_corrections_undos_exports_and_restores_agree_with_a_simple_model(seed, load, runner, tmp_path):
    rng, uploads, backups = random.Random(seed), {}, []

    def upload(name):
        match = rng.randrange(2)
        # Every version of a match runs from its first minutes to its last, and some shots are the same in several.
        minutes = [rng.choice([1, 2]), *rng.sample(range(20, 26), rng.randint(2, 5)), rng.choice([80, 81])]
        rows = frozenset(
            (minute + 5 * match, 85 + minute % 15, 28 + 6 * match + rng.randrange(2)) for minute in minutes
        )
        uploads[name] = match, rows, rng.choice(["replace", "add", "keep"])
        load(
            {name: as_csv([{"match": match, "minute": m, "x": x, "y": y} for m, x, y in sorted(rows)])}, mapping=METRES
        )

    def undo(dataset):
        del uploads[name := rng.choice(list(uploads))]
        entry = next(
            it for it in editing.history(dataset) if name in [u.name for u in getattr(it.change, "uploads", ())]
        )
        editing.set_undone(dataset, entry.number, True)

    upload("first.csv")
    for step in range(16):
        dataset = open_dataset(runner, "Test")
        match rng.choice(["upload"] * 4 + ["undo", "export", "back up", "restore"]):
            case "undo" if len(uploads) > 1:
                undo(dataset)
            case "export":
                content = export.archive(dataset)
                datasets.erase(runner.workspace, dataset.id)
                load({"export 2020-21.zip": content})
            case "back up":
                backup.back_up(runner.workspace, file := tmp_path / f"{step}.zip")
                backups.append((file, dict(uploads)))
            case "restore" if backups:
                file, then = rng.choice(backups)
                backup.restore(file, runner.workspace)
                uploads = dict(then)
            case _:
                upload(f"{step}.csv")
        while questions := overlaps.questions(dataset := open_dataset(runner, "Test")):
            overlaps.answer(dataset, questions[0], uploads[questions[0].file.path][2])
        held = dataset.table("shots")[["match_id", "minute", "x", "y"]]
        assert sorted(held.itertuples(index=False, name=None)) == what_counts(uploads)
