"""kloppy's and socceraction's data give what the files themselves give."""

import io
import zipfile

import kloppy.sportec
import kloppy.statsbomb
import kloppy.statsperform
import kloppy.wyscout
import pandas as pd
import pytest

import fairshot
from benchmarks.real_data import FOLDER

SAMPLES = FOLDER / "providers"
needs_samples = pytest.mark.skipif(not SAMPLES.exists(), reason="the real data is absent: set FAIRSHOT_TEST_DATA")
READERS = {
    "statsperform_event_ma?.json": lambda ma1, ma3: kloppy.statsperform.load_event(ma1_data=ma1, ma3_data=ma3),
    "wyscout_events_v2.json": lambda events: kloppy.wyscout.load(events, data_version="V2"),
}


@needs_samples
@pytest.mark.parametrize("pattern", READERS)
def test_a_kloppy_match_has_the_files_shots_and_actions(pattern):
    files = sorted(SAMPLES.glob(pattern))
    theirs, ours = fairshot.from_kloppy(READERS[pattern](*files)), fairshot.load(*files)
    same = ["shot_id", "team_id", "player_id", "goal", "body_part"]
    pd.testing.assert_frame_equal(theirs.shots[same], ours.shots[same])
    both = theirs.actions.merge(ours.actions, on="action_id").query("type_x != 'dribble'")
    assert len(both) > 900 and (both["type_x"] == both["type_y"]).mean() > 0.98
    off_m = (both["x_x"] - both["x_y"]).abs() + (both["y_x"] - both["y_y"]).abs()
    assert off_m.quantile(0.95) < 2  # kloppy puts some landmarks elsewhere


@needs_samples
def test_kloppys_coordinates_and_orientation_make_no_difference():
    match = READERS["statsperform_event_ma?.json"](*sorted(SAMPLES.glob("statsperform_event_ma?.json")))
    turned = match.transform(to_orientation="STATIC_AWAY_HOME", to_coordinate_system="tracab")
    pd.testing.assert_frame_equal(*(fairshot.from_kloppy(it).actions for it in (match, turned)), atol=0.01)


@needs_samples
def test_a_shot_without_a_result_is_no_goal_and_a_misplaced_pitch_is_refused():
    events, meta = (SAMPLES / f"sportec_{name}.xml" for name in ("events", "meta"))
    with pytest.raises(fairshot.FairshotError, match="not 105 m long"):
        fairshot.from_kloppy(kloppy.sportec.load_event(events, meta))
    full_size = io.BytesIO(meta.read_bytes().replace(b'PitchX="100.0"', b'PitchX="105.0"'))
    theirs, ours = fairshot.from_kloppy(kloppy.sportec.load_event(events, full_size)), fairshot.load(events, meta)
    pd.testing.assert_frame_equal(*(it.shots[["goal", "x", "y"]] for it in (theirs, ours)))
    assert len(theirs.table("own_goals")) == 1


def test_a_spadl_frame_is_turned_to_each_teams_attack():
    common = {"game_id": 7, "period_id": 1, "start_y": 20.0, "end_y": 34.0, "bodypart_id": 0, "type_id": 11}
    actions = pd.DataFrame(
        [
            common
            | {"time_seconds": 5.0, "team_id": 1, "player_id": 10, "start_x": 95.0, "end_x": 105.0, "result_id": 1},
            common
            | {"time_seconds": 99.0, "team_id": 2, "player_id": 20, "start_x": 15.0, "end_x": 0.0, "result_id": 0},
        ]
    )
    shots = fairshot.from_spadl(actions).shots
    assert shots[["player_id", "x", "y", "goal"]].values.tolist() == [["10", 95, 20, 1], ["20", 90, 48, 0]]
    with pytest.raises(fairshot.FairshotError, match="from_spadl"):
        fairshot.VAEP().fit(actions)


@needs_samples
def test_what_was_filtered_out_of_statsbombs_events_is_missing_and_not_zero():
    with zipfile.ZipFile(FOLDER / "statsbomb-premier-league-2015-16" / "2-nov-dec.zip") as season:
        name = next(name for name in season.namelist() if "events/" in name and name.endswith(".json"))
        match = kloppy.statsbomb.load(
            *(io.BytesIO(season.read(it)) for it in (name, name.replace("events/", "lineups/")))
        )
    whole, shots = (
        fairshot.from_kloppy([it]).shots.sort_values("shot_id", ignore_index=True)
        for it in (match, match.filter("shot"))
    )
    pd.testing.assert_frame_equal(*(it[["shot_id", "x", "y", "goal", "open_angle_deg"]] for it in (whole, shots)))
    assert (shots["assist"].isna() == (whole["assist"] != "none")).all()
    passes = fairshot.from_kloppy(match.filter("pass"))
    assert {"block", "tackle"} <= set(passes.matches["unrecorded"].item().split())
