"""Every sample of the real data that is not read by the tests of the analyses."""

import io
import json
import zipfile

import kloppy.wyscout
import pandas as pd
import pytest

from benchmarks import real_data
from fairshot.features.data.analysis.contents import contents
from fairshot.features.xg.analysis import xg
from tests import flat_exports

pytestmark = pytest.mark.skipif(not real_data.STATSBOMB, reason="the real data is absent: set FAIRSHOT_TEST_DATA")


def samples(pattern):
    return {file.name: file.read_bytes() for file in real_data.FOLDER.glob(pattern)}


# The first three are whole matches. The others are cut short or edited, so their goals are their goal events'.
@pytest.mark.parametrize(
    ("pattern", "goals", "shots", "penalties"),
    [
        ("statsperform*", [2, 1], 33, 1),
        ("whoscored*", [1, 3], 26, 0),
        ("*v2.json", [3, 2], 33, 1),
        ("opta*", [1, 2], 2, 1),
        ("sportec*", [2, 0], 5, 0),
        ("*v3.json", [0, 0], 1, 0),
        ("*own_goal.json", [1, 0], 0, 0),
    ],
)
def test_provider_samples(load, pattern, goals, shots, penalties):
    held = contents(dataset := load(samples(f"providers/{pattern}")))
    assert (held.matches.loc[0, ["home_goals", "away_goals"]].tolist(), held.shots, held.penalties) == (
        goals,
        shots,
        penalties,
    )
    taken = dataset.table("shots")
    assert (taken["x"] > 70).all()
    assert (taken.loc[taken["situation"] == "penalty", ["x", "y"]] == [94, 34]).all(axis=None)


def test_flat_samples(load):
    euro = contents(load(samples("flat/*euro*"), "Euro"))
    assert (euro.shots, euro.penalties, euro.goals, euro.matches["shootout_kicks"].sum()) == (1316, 12, 107, 24)
    women = load(samples("flat/*women*"), "Women")
    assert (len(women.table("shots")), len(women.table("freeze_frames"))) == (2816, 34476)


@pytest.mark.parametrize(
    ("pattern", "coordinates", "shots"),
    [
        ("City*", {"system": "0-100"}, 12),
        ("Egypt*", {"system": "0-100", "attack": "both"}, 7),
        ("shotmaps*", {"system": "120x80", "vertical": True}, 20),
    ],
)
def test_tagged_samples_are_asked_about_and_then_get_xg(add, load, pattern, coordinates, shots):
    files = samples(f"hand-tagged/{pattern}")
    assert add(files).unmapped
    rated = xg.rated(load(files, mapping={"coordinates": coordinates})).shots
    assert len(rated) == shots and (rated["x"] > 52.5).all() and rated["xg"].notna().all()


def test_a_real_match_gives_the_same_shots_and_xg_as_each_flat_export(load):
    with zipfile.ZipFile(real_data.STATSBOMB[0]) as archive:
        content = archive.read(next(name for name in archive.namelist() if "events/" in name))
    raw = load({"1001.json": content}, "Raw")
    for flatten in (flat_exports.statsbombpy, flat_exports.sbopen, flat_exports.statsbombr):
        flat = load(flat_exports.files(flatten, json.loads(content)), flatten.__name__)
        pd.testing.assert_frame_equal(xg.scored(flat).shots, xg.scored(raw).shots)
        pd.testing.assert_frame_equal(pd.concat(flat.action_parts()), pd.concat(raw.action_parts()))
        pd.testing.assert_frame_equal(flat.table("appearances"), raw.table("appearances"))


def test_wyscout_passes_and_shots_agree_with_kloppy(load):
    files = samples("providers/*v2.json")
    ours = pd.concat(load(files).action_parts()).query("type != 'goalkick'")
    ours = ours.set_index(ours["action_id"].str.removeprefix("wyscout:"))
    theirs = kloppy.wyscout.load(io.BytesIO(*files.values()), data_version="V2")
    succeeded = {
        event.event_id: event.result.is_success
        for event in theirs.find_all("pass") + theirs.find_all("shot")
        if event.result
    }
    both = ours.index.intersection(list(succeeded))
    assert len(both) > 900 and len(succeeded) - len(both) < 5
    assert (ours.loc[both, "result"] == "success").to_dict() == {key: succeeded[key] for key in both}


def test_the_world_cup_agrees_with_its_score_sheets_and_fields_eleven_a_side(load):
    dataset = load(samples("wyscout-2017-18/world-cup.zip"))
    matches = contents(dataset).matches
    assert (matches["agree"].sum(), set(matches["competition"] + " " + matches["season"])) == (64, {"World Cup 2018"})
    spells = dataset.table("appearances").merge(matches[["match_id", "length_s"]])
    share = (spells["off_s"].mask(spells["sent_off"], spells["length_s"]) - spells["on_s"]) / spells["length_s"]
    assert share.groupby([spells["match_id"], spells["team_id"]]).sum().tolist() == pytest.approx([11] * 128)
    assert spells["position"].notna().all() and spells["sent_off"].sum() == 4
