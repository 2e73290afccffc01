"""Every sample of the real data that is not read by the tests of the analyses."""

import json
import zipfile

import pandas as pd
import pytest

from benchmarks import real_data
from fairshot.analysis import xg
from fairshot.analysis.contents import contents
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
        pd.testing.assert_frame_equal(pd.concat(flat.actions()), pd.concat(raw.actions()))
        pd.testing.assert_frame_equal(flat.table("appearances"), raw.table("appearances"))
