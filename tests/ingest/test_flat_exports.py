import json

import pandas as pd
import pytest

from fairshot.features.data.analysis.contents import contents
from fairshot.features.xg.analysis import xg
from fairshot.needs import Has
from tests import flat_exports
from tests.flat_exports import saved, sbopen, statsbombpy, statsbombr
from tests.inputs import Match, as_csv, named, person, understat_row


def match():
    game = Match().add(
        "Pass",
        107,
        at=10,
        location=[120, 80],
        position=named("Left Wing"),
        **{"pass": {"end_location": [110, 40], "type": named("Corner"), "cross": True}},
    )
    frame = [("keeper", [119, 40]), ("defender", [114, 41]), ("mate", [112, 30])]
    game.shot(
        at=12.25,
        outcome="Goal",
        frame=frame,
        play_pattern=named("From Corner"),
        extra={"key_pass_id": game.events[-1]["id"], "first_time": True, "end_location": [120, 38, 1.5]},
    )
    game.add("Pass", 207, at=70, location=[60, 40], **{"pass": {"end_location": [50, 40]}})
    game.add("Substitution", 207, at=100, period=2, substitution={"replacement": person(212)})
    game.shot(212, at=200.5, period=2, location=(103, 57), frame=frame[:1], under_pressure=True)
    game.add("Own Goal Against", 102, at=300, period=2, location=[3, 40]).shot(
        kind="Penalty", outcome="Goal", period=5, at=5
    )
    return json.loads(
        game.whistle(1, 2760)
        .whistle(2, 2900)
        .bytes()
        .replace(b'"minute"', b'"related_events": ["a"], "second": 0, "minute"')
    )


@pytest.mark.parametrize(
    ("flatten", "container"),
    [
        (statsbombpy, "csv"),
        (statsbombpy, "xlsx"),
        (statsbombpy, "parquet"),
        (statsbombr, "csv"),
        (sbopen, "csv"),
        (sbopen, "parquet"),
    ],
)
def test_a_flat_export_gives_the_same_shots_and_xg_as_the_json(load, flatten, container):
    raw = load({"1001.json": json.dumps(match()).encode()}, "Raw")
    flat = load(flat_exports.files(flatten, match(), container), "Flat")
    for table in ("shots", "freeze_frames", "own_goals"):
        pd.testing.assert_frame_equal(flat.table(table), raw.table(table))
    assert xg.scored(flat).shots["xg"].tolist() == xg.scored(raw).shots["xg"].tolist()
    assert flat.table("appearances").set_index("player_id").loc["statsbomb:212", "on_s"] == 2860


def test_statsbombr_shots_with_cut_timestamps_join_their_freeze_frames_from_a_later_upload(load):
    tables = statsbombr(match())
    shots = tables["events"].query("`type.name` == 'Shot'").drop(columns="index")
    load({"shots.csv": saved(shots.assign(timestamp=shots["timestamp"].str[:7]), "csv")})
    dataset = load({"frames.csv": saved(tables["frames"], "csv")})
    header, wide = dataset.table("shots").itertuples()
    assert (header.period_s, header.situation, wide.x, wide.y) == (
        12.2,
        "corner",
        pytest.approx(89.417, abs=1e-3),
        pytest.approx(18.423, abs=1e-3),
    )
    assert pd.isna(header.assist) and wide.assist == "none"  # the pass is not in the file, but its id is
    assert len(dataset.table("freeze_frames")) == 4 and Has.ALL_EVENTS not in dataset.has


def test_a_few_columns_of_one_teams_shots_are_enough(load):
    shots = statsbombpy(match())["events"].query("type == 'Shot' and team == 'Reds' and period < 5")
    dataset = load(
        {"a.csv": saved(shots[["team", "player", "location", "shot_outcome", "shot_statsbomb_xg"]], "csv").upper()}
    )
    [shot] = xg.scored(dataset).shots.itertuples()
    assert (shot.goal, shot.x) == (1, 94) and pd.isna(shot.opponent_id) and pd.isna(shot.period)


def test_an_export_of_shots_does_not_displace_the_matchs_events(load):
    before = load({"renamed.json": json.dumps(match()).encode()}).table("shots")
    after = load({"shots.csv": saved(statsbombpy(match())["events"].query("type == 'Shot'"), "csv")})
    pd.testing.assert_frame_equal(after.table("shots"), before)


def test_event_types_that_were_filtered_out_are_not_zero(load):
    dataset = load({"a.csv": saved(statsbombpy(match())["events"].query("type in ('Shot', 'Pass')"), "csv")})
    assert {"block", "tackle"} <= set(dataset.table("matches")["unrecorded"][0].split())
    assert dataset.table("appearances").empty


SHOTS = [
    understat_row(
        1, result="Goal", situation="Penalty", X=0.885, Y=0.5, h_team="Saint-Etienne", h_goals=1, lastAction=""
    ),
    understat_row(
        2, shotType="Head", h_a="a", player="Zoë", player_id=7, h_team="Saint-Etienne", h_goals=1, lastAction=""
    ),
]
_R_NAMES = {
    "h_a": "home_away",
    "h_team": "home_team",
    "a_team": "away_team",
    "h_goals": "home_goals",
    "a_goals": "away_goals",
}


def soccerdata(row):
    return {
        **{
            "league": "FRA-Ligue 1",
            "season": "1819",
            "game": "2018-08-20 Saint-Etienne-Blues",
            "team": row[f"{row['h_a']}_team"],
        },
        **{"player": row["player"], "season_id": 2018, "game_id": 9197, "date": row["date"], "shot_id": row["id"]},
        **{
            "player_id": row["player_id"],
            "xg": row["xG"],
            "location_x": row["X"],
            "location_y": row["Y"],
            "minute": row["minute"],
        },
        "body_part": {"RightFoot": "Right Foot"}.get(row["shotType"]),
        "situation": {"OpenPlay": "Open Play"}.get(row["situation"]),
        "result": {"MissedShots": "Missed Shot"}.get(row["result"], "Goal"),
    }


@pytest.mark.parametrize(
    "content",
    [
        as_csv(
            [{"league": "Ligue_1"} | {_R_NAMES.get(key, key): value for key, value in row.items()} for row in SHOTS]
        ),
        as_csv([soccerdata(row) for row in SHOTS]),
        saved(
            pd.DataFrame(map(soccerdata, SHOTS))
            .astype({"shot_id": float, "player_id": float})
            .set_index(["league", "season", "game"]),
            "parquet",
        ),
        saved(pd.DataFrame(SHOTS).assign(date=pd.Timestamp("2018-08-20 22:00")), "xlsx"),
        json.dumps(SHOTS).encode(),
        json.dumps({"shots": {"h": SHOTS[:1], "a": SHOTS[1:]}}).encode(),
    ],
    ids=["worldfootballR", "soccerdata", "soccerdata parquet", "excel", "a player's page", "a match's page"],
)
def test_understat_reads_the_same_from_every_scraper(load, content):
    plain, other = load({"ligue1.csv": as_csv(SHOTS)}, "Plain"), load({"ligue1": content}, "Other")
    pd.testing.assert_frame_equal(*(it.table("shots").drop(columns="body_part_known") for it in (other, plain)))
    columns = ["competition", "season", "date", "home", "away"]
    pd.testing.assert_frame_equal(contents(other).matches[columns], contents(plain).matches[columns])


@pytest.mark.parametrize("flatten", [statsbombpy, statsbombr])
def test_a_keeper_who_is_only_in_freeze_frames_has_a_name(load, flatten):
    keeper = {"location": [119, 40], "teammate": False, "position": named("Goalkeeper")}
    frame = [keeper | {"player": {"id": 999, "name": "Gia Gloves"}}]
    tables = flatten(
        json.loads(Match().shot(extra={"freeze_frame": frame}, play_pattern=named("Regular Play")).bytes())
    )
    tables["events"] = tables["events"].dropna(subset="location")
    dataset = load({f"{name}.csv": saved(table, "csv") for name, table in tables.items()})
    assert dataset.table("players").set_index("player_id").at["statsbomb:999", "name"] == "Gia Gloves"
