import io
import json
import zipfile

import numpy as np
import pytest

from fairshot.datasets.dataset import open_dataset
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.finishing.analysis import leaderboard
from fairshot.features.model_lab.analysis import calibration, lab, named_models
from fairshot.features.model_lab.views import lab as lab_views
from fairshot.features.model_lab.views import model_export
from fairshot.features.xg.analysis import explain, interpretation, references, what_if, xg
from fairshot.features.xg.analysis.what_if import Piece
from fairshot.features.xg.views import model_notes
from fairshot.methods.xg import model
from fairshot.methods.xg.recipe import Recipe
from fairshot.shell import cli
from tests.inputs import Match, as_csv, understat_season

SMALL = Recipe("logistic", ("distance_m", "body_part"))


def season(load, name="Test", **options):
    rows = [
        row | {"situation": "FromCorner"} if at % 10 == 0 else row for at, row in enumerate(understat_season(**options))
    ]
    return load({f"{name}.csv": as_csv(rows)}, name)


def test_the_labs_default_is_our_own_model_and_the_one_in_use_is_listed_beside_it(load):
    dataset = season(load)
    found = lab.compare(dataset, Recipe())
    assert found.scores["model"].tolist() == [
        "default",
        "logistic",
        "gam",
        "lightgbm",
        "in_use",
        "provider",
        "base_rate",
    ]
    trial = lab.trial(dataset, Recipe(), "match").shots.set_index("shot_id")["xg"]
    np.testing.assert_allclose(trial[xg.scored(dataset).shots["shot_id"]], xg.scored(dataset).shots["own_xg"])
    assert len(xg.pins(dataset)) == 1


def test_a_kept_model_can_be_used_everywhere_refitted_and_left_again(load, capsys):
    dataset, recipe = season(load), Recipe("gam", ("distance_m", "minute"), ("open_play",), recalibration="platt")
    before = xg.scored(dataset).shots
    named_models.save(dataset, "Open play", recipe)
    assert xg.scored(dataset).shots["xg"].equals(before["xg"])
    named_models.use(dataset, named_models.listed(dataset)[0])
    after, corner = xg.scored(dataset).shots, before["situation"] == "corner"
    assert after["xg"][corner].equals(before["own_xg"][corner])
    np.testing.assert_allclose(
        after["xg"][~corner],
        lab.trial(dataset, recipe, "match").shots.set_index("shot_id")["xg"][after["shot_id"][~corner]],
    )
    explained = explain.explanation(dataset)
    np.testing.assert_allclose(1 / (1 + np.exp(-explained.base - explained.shap.sum(axis=1))), after["xg"])
    assert leaderboard.leaderboard(dataset).scored.title == "model version 2 (Open play)"
    assert cli.main(["xg", "--dataset", "Test"]) == 0
    assert json.loads(capsys.readouterr().out)["model_name"] == "Open play"
    assert cli.main(["xg", "--dataset", "Test", "--model", "default"]) == 0
    assert json.loads(capsys.readouterr().out)["model"]["brier"] == pytest.approx(
        ((before["goal"] - before["xg"]) ** 2).mean()
    )
    xg.refit(dataset, 3)
    assert xg.pinned_model(dataset, xg.pins(dataset)[-1]).recipe == recipe
    xg.refit(dataset, 4, Recipe())
    assert xg.scored(dataset).shots["xg"].equals(before["xg"])
    with pytest.raises(FairshotError, match="already"):
        named_models.check(dataset, " open  PLAY", recipe)


def test_an_exported_model_scores_another_dataset_and_still_holds_out_what_it_saw(load):
    source = season(load, "Source")
    named_models.save(source, "<b>Mine", SMALL)
    named_models.use(source, named := named_models.listed(source)[0])
    exported = model_export.archive(source, named)
    card = zipfile.ZipFile(io.BytesIO(exported)).read("model-card.html").decode()
    assert (
        "&lt;b&gt;Mine" in card
        and "Understat" in card
        and "distance to goal and body part" in card
        and "Limits" in card
    )

    other = season(load, "Other", matches=3)  # the source's first three matches
    named_models.from_file(other, "mine.zip", exported)
    mine = named_models.listed(other)[0]
    assert named_models.tried_on(other, mine)["model"].tolist() == ["its_xg", "xg", "provider_xg"]
    named_models.use(other, mine)
    here, there = (xg.scored(dataset).shots.set_index("shot_id")["xg"] for dataset in (other, source))
    np.testing.assert_allclose(here, there[here.index])
    assert "<b>Mine, which was fitted on 80 Understat matches" in model_notes.of_model(xg.scored(other))[0]
    assert "the xG in use is from <b>Mine." in lab_views.notes(other, Recipe())[0]
    with pytest.raises(NeedsData, match="1,400"):
        named_models.check(other, "Too few", SMALL)
    for damaged in (exported[:-30], b"{}", exported.replace(b"model.json", b"other.json")):
        with pytest.raises(FairshotError, match="not a model"):
            named_models.from_file(other, "a.zip", damaged)


def test_a_high_volume_finisher_shows_as_bias_in_the_average(load):
    rows = understat_season(120)
    dataset = load({"a.csv": as_csv([row | {"player_id": 0} if row["player_id"] == 1 else row for row in rows])})
    found = calibration.finisher_bias(calibration.subgroups(dataset))
    assert (
        found.bands["ratio"].iloc[-1] > 1 > found.bands["ratio"].iloc[0]
        and found.top["against_rest"] > found.top["gax"] > 0
    )
    assert calibration.recalibrated(dataset).summary["value"].abs().max() < 0.02


def test_a_team_that_heads_more_is_told_so(load):
    rows = [
        row | {"shotType": "Head"} if row[f"{row['h_a']}_team"] == "Team 3" else row for row in understat_season(20)
    ]
    explained = explain.explanation(load({"a.csv": as_csv(rows)}))
    gaps = interpretation.contrast(explained, "team_id", "understat:team 3", "Team 3").gaps
    assert gaps.index[0] == "body_part" and gaps["high"].iloc[0] < 0


def test_the_board_recomputes_every_feature_and_refits_nothing(load, monkeypatch, runner):
    def game(location, frame):
        match = Match().shot(location=location, frame=frame)
        del match.events[-1]["shot"]["statsbomb_xg"]
        return match.bytes()

    references.choose(runner.workspace, ["statsbomb"])

    here, there = (
        ((108, 40), [("keeper", [119, 40]), ("defender", [112, 41])]),
        ((100, 25), [("keeper", [115, 36]), ("defender", [101, 20])]),
    )
    real, moved = (
        explain.explanation(load({"1001.json": game(*shot)}, name)) for name, shot in (("Real", here), ("Moved", there))
    )
    monkeypatch.setattr(model, "fit", None)
    monkeypatch.setattr(Recipe, "fit", None)
    shot_id = real.shots["shot_id"][0]
    for target in (real, moved):
        found = what_if.what_if(real, shot_id, what_if.pieces_of(explain.of_shot(target, shot_id)), "foot")
        assert found.changed.features.equals(target.features.loc[0])
        assert found.low < found.changed.shot["xg"] == pytest.approx(target.shots["xg"][0])
    pieces = what_if.pieces_of(explain.of_shot(real, shot_id))
    worse = [
        what_if.what_if(real, shot_id, *change).changed.shot["xg"]
        for change in ((pieces, "head"), ([*pieces, Piece("defender", 95, 34)], None))
    ]
    assert max(worse) < real.shots["xg"][0] and len(xg.pins(open_dataset(runner, "Real"))) == 1
