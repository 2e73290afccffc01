"""Providers' tables of shots: each one's headings, words and pitch. A new one is one more entry in `FORMATS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from fairshot import pitch, tables
from fairshot.ingest.exports import columns
from fairshot.ingest.providers import understat
from fairshot.ingest.providers.game import Play
from fairshot.ingest.providers.wyscout import terms
from fairshot.ingest.sheets import cells

SAVED_OR_BLOCKED, NO_GOAL, OWN_GOAL, SHOOT_OUT = "saved_or_blocked", "no_goal", "own_goal", "shoot_out"
_OPTA_CROSSBAR = 38

USUAL_HEADINGS = {
    "shot_id": "shot_id id",
    "match": "match_id game_id fixture_id",
    "label": "game match match_name fixture",
    "date": "date match_date start_date match_time_utc_date",
    "competition": "league_name league competition competition_name tournament",
    "season": "league_season season season_name",
    "team_id": "team.id",
    "team": "team.name team team_title squad club",
    "opponent": "opponent opponent_name opposition opposition_team_name vs_team_name",
    "side": "is_home team_home h_a home_away side is_home_team",
    "home": "home_team.name home_team h_team home",
    "away": "away_team.name away_team a_team away",
    "home_score": "h_goals home_goals home_score",
    "away_score": "a_goals away_goals away_score",
    "player_id": "player.id",
    "player": "player.name player full_name name shooter short_name",
    "period": "period.displayName period period.value match_period half",
    "minute": "minute min",
    "added": "min_added added_time minute_added",
    "second": "second sec",
    "x": "x",
    "y": "y",
    "xg": "xg expected_goals",
    "situation": "situation shot_situation",
    "body_part": "body_part shot_body_type",
    "blocked": "is_blocked blocked",
    "own_goal": "is_own_goal own_goal goal_own",
    "penalty": "penalty is_penalty",
    **dict.fromkeys(("outcome", "period_s", "end_y", "end_z", "passer", "assist", "lead_up"), ""),
}
BODY_PARTS = {
    **{part: part for part in tables.BODY_PARTS},
    **{"right": "right_foot", "left": "left_foot", "Header": "head", "head/body": "head"},
    **dict.fromkeys(("OtherBodyPart", "OtherBodyParts"), "other"),
}
# The sites all take their shots from Opta, and so mean the same by these.
SITUATIONS = {
    **dict.fromkeys(("OpenPlay", "RegularPlay", "IndividualPlay", "regular", "assisted", "own-goal"), "open_play"),
    **dict.fromkeys(("FromCorner", "corner"), "corner"),
    **dict.fromkeys(("DirectFreekick", "FreeKick"), "free_kick"),
    **dict.fromkeys(("FastBreak", "counter"), "counter"),
    **{"SetPiece": "set_piece", "ThrowInSetPiece": "throw_in", "Penalty": "penalty", "shootout": SHOOT_OUT},
}
OPTA_OUTCOMES = {"Goal": "goal", "SavedShot": SAVED_OR_BLOCKED, "MissedShots": "off_target", "ShotOnPost": "post"}


@dataclass(frozen=True)
class ShotFormat:
    name: str
    provider: str
    signs: str  # headings or words that no analyst's own sheet would have
    headings: columns.Spellings  # where they are not the usual ones
    outcomes: Mapping[str, str]
    drawing: pitch.Landmarks
    required: tuple[str, ...] = ("x", "y", "outcome")
    from_goal: bool = False  # the drawing is turned round, so that x starts at the goal that is shot at
    stretched_to: tuple[tuple[float, float], ...] = ()  # other sizes to which its usual scrapers scale the drawing
    first_minute: int = 0  # where minutes count from 1, they also stop at 45 and 90, and the rest is `added`
    end_z_m: float = pitch.GOAL_HEIGHT_M / _OPTA_CROSSBAR  # one unit of height
    exact_spot: bool = True  # penalties, and no other shots, are exactly on the spot
    own_goals_under_scorers: bool = False  # the team that is given the goal, not the one that conceded it
    other_events: bool = False  # rows with other words than `outcomes` are no shots, and no mistake
    prepared: Callable[[pd.DataFrame], pd.DataFrame] = field(default=lambda table: table)


def _sofascore(table: pd.DataFrame) -> pd.DataFrame:
    """Without `goalType`, an own goal is known by being the only kind of shot that has no xG."""
    own = table["goal_type"].str.casefold().eq("own") | table["situation"].str.fullmatch(r"(?i)own.?goal")
    goal = table["outcome"].str.casefold() == "goal"
    if not columns.has(table, "goal_type") and (~goal).any() and table["xg"][~goal].notna().all():
        own |= goal & table["xg"].isna() & ~table["situation"].str.fullmatch(r"(?i)penalty|shoot.?out")
    return table.assign(own_goal=table["own_goal"].mask(own, "1"))


def _whoscored(table: pd.DataFrame) -> pd.DataFrame:
    """What a shot was is in its qualifiers, if the table has kept them."""
    table = table.assign(team=columns.team_names(table))
    if not table["qualifiers"].count():
        return table

    def marked(name: str) -> pd.Series:
        return table["qualifiers"].str.contains(rf"['\"]{name}['\"]")

    def first(names: str) -> pd.Series:
        return pd.Series(index=table.index, dtype="str").case_when([(marked(name), name) for name in names.split()])

    return table.assign(
        body_part=first("Head RightFoot LeftFoot OtherBodyPart"),
        situation=first("Penalty DirectFreekick FromCorner SetPiece ThrowinSetPiece FastBreak").fillna("OpenPlay"),
        blocked=marked("Blocked").astype("str"),
        own_goal=marked("OwnGoal").astype("str"),
    )


def _wyscout(table: pd.DataFrame) -> pd.DataFrame:
    """A row has Wyscout's own `positions` and `tags`, or a column for each of their parts."""
    kinds = {"Shot": "", "Free kick shot": "FreeKick", "Penalty": "Penalty"}
    if table["kind"].count():
        table = table[cells.known_words(table["kind"], kinds).notna()]
    if table["positions"].count():
        start = table["positions"].str.extract(r"\{(.*?)\}", expand=False)
        table = table.assign(**{it: start.str.extract(rf"{it}['\"]: ?([\d.]+)", expand=False) for it in "xy"})
    if table["tags"].count():
        tags = table["tags"]
        table = table.assign(
            goal=tags.str.contains(r"\b101\b").astype("str"),
            blocked=tags.str.contains(r"\b2101\b").astype("str"),
            counter=tags.str.contains(r"\b1901\b").astype("str"),
            body_part=tags.str.extract(r"\b(40[123])\b")[0].map({"401": "left", "402": "right", "403": "head"}),
            zone=tags.str.extract(r"\b(12\d\d)\b")[0].astype(float).map(terms.ZONES),
        ).astype("str")
    aimed = {zone: Play("", 1, 0, "", None, "shot") for zone in terms.ZONES.values()}
    for zone, shot in aimed.items():
        terms.aim(shot, zone)
    end_y, end_z, outcome = (
        table["zone"].str.casefold().map({zone: getattr(shot, part) for zone, shot in aimed.items()}).astype(object)
        for part in ("end_y", "end_z", "outcome")
    )
    goal = columns.flags(table["goal"])
    situation = cells.known_words(table["kind"], kinds).replace("", None)
    return table.assign(
        # Wyscout gives a zone to every shot that is not blocked.
        outcome=outcome.fillna("blocked" if outcome.count() else NO_GOAL).mask(goal == 1, "goal").where(goal.notna()),
        situation=situation.mask(situation.isna() & (columns.flags(table["counter"]) == 1), "counter"),
        end_y_m=end_y,
        end_z=end_z,
    ).astype("str")


def _understat(table: pd.DataFrame) -> pd.DataFrame:
    assist, lead_up = understat.build_up(table["last_action"])
    season = table["season"].map(understat.season_named, na_action="ignore")
    return table.assign(assist=assist, lead_up=lead_up, season=season).astype("str")


FORMATS = (
    ShotFormat(
        "FotMob shots",
        "fotmob",
        r"attempt_?saved|expected.?goals.?on.?target|goal.?crossed.?y|on.?goal.?shot",
        {
            "outcome": "event_type outcome result event type",
            "body_part": "shot_type body_part",
            "end_y": "goal_crossed_y",
            "end_z": "goal_crossed_z",
        },
        {"Goal": "goal", "AttemptSaved": SAVED_OR_BLOCKED, "Miss": "off_target", "Post": "post"},
        pitch.CANONICAL,
        first_minute=1,
        end_z_m=1,
    ),
    ShotFormat(
        "Sofascore shots",
        "sofascore",
        r"player.?coordinates|goal.?mouth.?(location|coordinates)|incident.?type|is.?home|team.?home|(left|right)-foot",
        {
            "outcome": "shot_type",
            "match": "match_id event_id game_id",
            "minute": "time minute min",
            "goal_type": "goal_type",
            **{axis: f"player_coordinates.{axis} {axis} player_{axis} shot_{axis}" for axis in "xy"},
            **{f"end_{axis}": f"goal_mouth_coordinates.{axis} goal_mouth_{axis}" for axis in "yz"},
        },
        {"goal": "goal", "save": "saved", "block": "blocked", "miss": "off_target", "post": "post"},
        pitch.OPTA,
        from_goal=True,
        first_minute=1,
        own_goals_under_scorers=True,
        prepared=_sofascore,
    ),
    ShotFormat(
        "Understat shots",
        "understat",
        r"(missed|saved|blocked)_?shot|shot_?on_?post|last.?action|player.?assisted|\bh_a\b",
        {
            "outcome": "result shot_result outcome shot_outcome",
            "body_part": "shot_type body_part",
            "season": "season season_id year",
            "passer": "player_assisted assist_player assisted_by assister",
            "last_action": "last_action previous_action",
            **{axis: f"{axis} location_{axis} {axis}_coord {axis}_coordinate shot_{axis} pos_{axis}" for axis in "xy"},
        },
        understat.OUTCOMES,
        pitch.UNDERSTAT,
        prepared=_understat,
    ),
    ShotFormat(
        "WhoScored shots",
        "whoscored",
        r"missed_?shots|saved_?shot|shot_?on_?post|(type.|['\"])display_?name",
        {
            "outcome": "type.displayName type event_type type_name",
            "qualifiers": "qualifiers",
            "end_y": "goal_mouth_y",
            "end_z": "goal_mouth_z",
        },
        OPTA_OUTCOMES,
        pitch.OPTA,
        stretched_to=((pitch.LENGTH_M, pitch.WIDTH_M),),
        other_events=True,
        prepared=_whoscored,
    ),
    ShotFormat(
        "Wyscout shots",
        "wyscout",
        r"head/body|shot.?loc\b|event.?sec\b|(?m:^(?=.*\baccurate\b).*\b(opportunity|counter)\b)",
        {
            **{axis: f"{axis}1 pos_orig_{axis} positions.0.{axis} start_{axis}" for axis in "xy"},
            "period_s": "event_sec time",
            "body_part": "foot body_part",
            "goal": "goal is_goal",
            "zone": "shot_loc",
            "counter": "counter counter_attack",
            "kind": "sub_event_name event_name",
            "positions": "positions",
            "tags": "tags tags_list",
        },
        {word: word for word in (*tables.OUTCOMES, NO_GOAL)},
        pitch.WYSCOUT,
        required=("x", "y"),
        end_z_m=1,
        exact_spot=False,
        prepared=_wyscout,
    ),
)
