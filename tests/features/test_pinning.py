"""Last week's figures stay until the analyst refits, and the reference models are ones that a club may use."""

import shutil

import pandas as pd
import pytest

import fairshot
from fairshot import simulation
from fairshot.datasets.dataset import open_dataset
from fairshot.features.action_values.analysis import action_values, win_chances
from fairshot.features.data.analysis import editing, export
from fairshot.features.xg.analysis import post_shot, xg
from fairshot.ingest.providers.simulated import file_for
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner
from fairshot.workspace.records import models
from tests.inputs import Match, as_csv, understat_season
from tests.workspace.test_migrations import FORMAT_1


def figures(dataset, match_id):
    def of_match(rows):
        return rows[rows["match_id"] == match_id]

    found = {key: of_match(action_values.valued(dataset, key).actions.read())["value"] for key in ("xt", "vaep", "wpa")}
    found["post-shot"] = of_match(post_shot.on_target(dataset).shots).sort_values("shot_id")["xgot"]
    found["win"] = win_chances.win_chances(dataset).through(match_id, True)["win"]
    return {key: values.tolist() for key, values in found.items()}


def test_no_models_figures_move_until_it_is_refitted(league, load, monkeypatch):
    ids = league["matches"].sort_values("date")["match_id"].tolist()
    parts = {1: ids[9:41], 2: ids[:9]}  # the earlier matches come later, which moves every team's strength

    def part(seed, **_):
        return {name: it[it["match_id"].isin(parts[seed])] if "match_id" in it else it for name, it in league.items()}

    monkeypatch.setattr(simulation, "league", part)
    before = figures(load({"1.json": file_for(1)}), ids[20])
    grown = load({"2.json": file_for(2)})
    assert figures(grown, ids[20]) == before and all(before.values())
    assert len(action_values.valued(grown, "xt").actions.where("match_id", [ids[0]]))
    assert any("grown from 32 to 41 matches" in note for note in fairshot.values(grown).attrs["notes"])

    assert any("From version 1 to version 2" in note for note in fairshot.values(grown, refit=True).attrs["notes"])
    assert [key for key, values in figures(grown, ids[20]).items() if values != before[key]] == ["xt"]
    fairshot.xg(grown, refit=True)
    win_chances.MODEL.refit_if_pinned(grown)
    refitted = figures(grown, ids[20])
    assert [key for key, values in refitted.items() if values == before[key]] == ["vaep"]

    editing.set_undone(grown, editing.history(grown)[-1].number, True)
    assert figures(grown.reloaded(), ids[20]) == before


def test_an_export_keeps_models_of_every_kind(load, runner):
    match = Match().shot(outcome="Saved", extra={"end_location": [119, 40, 1]})
    post_shot.on_target(dataset := load({"1001.json": match.bytes()}))
    copy = load({"export.zip": export.archive(dataset)}, "Copy")
    pins = models.pins(runner.workspace, copy.id, None)
    assert pins == models.pins(runner.workspace, dataset.id, None) and [it.kind for it in pins] == ["post-shot", "xg"]
    assert post_shot.on_target(copy).pin == pins[0]


def test_a_model_of_the_first_release_stays_and_says_what_a_refit_would_gain(home):
    shutil.unpack_archive(FORMAT_1 / "workspace.zip", home)
    league = open_dataset(Runner(Workspace.open()), "League")
    old = fairshot.xg(league)
    assert old["model"] == old["own"] and old["model_version"] == 1 and not old["combined"]
    new = fairshot.xg(league, refit=True)
    assert new["combined"] and new["model"]["log_loss"] < old["model"]["log_loss"]
    promise = f"from {old['model']['log_loss']:.4f} to {new['model']['log_loss']:.4f}"
    assert any(promise in note for note in old.notes) and not any("refit" in note.lower() for note in new.notes)


def test_the_command_scores_the_model_in_use_and_our_own_on_any_split(load):
    dataset = load({"a.csv": as_csv(understat_season(matches=50))})
    shots, answer = xg.scored(dataset).shots, fairshot.xg(dataset)
    for key, column in (("model", "xg"), ("own", "own_xg")):
        assert answer[key]["brier"] == pytest.approx(((shots["goal"] - shots[column]) ** 2).mean())
    later = fairshot.xg(dataset, split="time")
    assert later["combined"] and later["shots_scored"] < len(shots) and later["model"] != later["own"]
    explained = fairshot.explain(dataset)
    assert explained.filter(like="shap_").columns[-1] == "shap_provider"
    pd.testing.assert_series_equal(explained["xg"], shots["xg"])


def test_data_for_non_commercial_use_is_borrowed_only_by_choice(load):
    dataset = load({"1001.json": Match().shot(frame=[("keeper", [119, 40])]).bytes()})
    assert all("CC BY 4.0" in credit for credit in [*fairshot.references().values(), *xg.rated(dataset).borrowed])
    assert "non-commercial" in fairshot.references(use="statsbomb")["with_freeze_frames"]
    assert "Wyscout" in xg.rated(dataset).borrowed[0] and not xg.MODEL.up_to_date(dataset)
    assert "StatsBomb" in fairshot.xg(dataset, refit=True)["reference_models"][0]
    assert "with_freeze_frames" not in fairshot.references(use="wyscout")
