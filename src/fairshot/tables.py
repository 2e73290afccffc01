"""The canonical tables and their vocabularies.

Coordinates are those of `fairshot.pitch`, seen from the acting team. An id is "<provider>:<its own id>", so two
providers' ids never meet. What a provider does not record is missing, not zero; a flag that can be missing is
therefore a number, 0 or 1. Times ending in `_s` are on one clock that runs through stoppage time and both halves.
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

PROVIDERS = {
    "statsbomb": "StatsBomb",
    "understat": "Understat",
    "opta": "Opta",
    "statsperform": "Stats Perform",
    "whoscored": "WhoScored",
    "wyscout": "Wyscout",
    "sportec": "Sportec",
    "impect": "Impect",
    "metrica": "Metrica Sports",
    "fotmob": "FotMob",
    "sofascore": "Sofascore",
    "footballdata": "football-data.co.uk",
    "spadl": "SPADL tables",
    "kloppy": "Other providers",
    "sheet": "Own sheets",
    "simulated": "Simulation",
}
CREDITS = {provider: f"Data: {name}." for provider, name in PROVIDERS.items()} | {
    "understat": "Data: Understat (understat.com).",
    "spadl": "Data: SPADL tables uploaded by the analyst.",
    "kloppy": "Data: the analyst's own, read through kloppy.",
    "sheet": "Data: the analyst's own sheets.",
    "simulated": "Data: simulated by Fairshot. None of it is real.",
}
OWN_SHEET = "sheet"
RESULTS_ALONE = "footballdata"  # its matches are score sheets, with no record of the play
COARSE_PLACEMENT = ("wyscout",)  # these give the zone of the goal, and not the point
HEAD_OR_OTHER = "head_or_other"
_ONE_TAG_FOR_HEAD_AND_BODY = ("wyscout",)
SIMULATED = "simulated"
UNKNOWN_COMPETITION = "Unknown competition"
UNKNOWN_SEASON = "Unknown season"
NO_TEAM = "Unnamed team"  # as stored for a sheet without teams; its id is made from this

POSITIONS = ("Goalkeeper", "Defender", "Midfielder", "Forward")
DETAILED_POSITIONS = (
    *("GK", "RB", "RCB", "CB", "LCB", "LB", "RWB", "LWB", "RDM", "CDM", "LDM", "RM", "RCM", "CM", "LCM", "LM"),
    *("RW", "RAM", "CAM", "LAM", "LW", "RCF", "ST", "LCF", "SS"),
)
BODY_PARTS = ("right_foot", "left_foot", "foot", "head", "other")  # `foot` where a file does not say which
# `free_kick` is shot directly; `set_piece` follows one that was passed.
SITUATIONS = ("open_play", "counter", "corner", "set_piece", "throw_in", "free_kick", "penalty")
TECHNIQUES = ("normal", "volley", "half_volley", "lob", "overhead_kick", "diving_header", "backheel", "redirect")
ASSISTS = ("none", "pass", "through_ball", "cross", "cut_back", "high_pass", "headed_pass", "lay_off")
LEAD_UPS = ("none", "rebound", "take_on", "aerial_duel", "loose_ball")
OUTCOMES = ("goal", "saved", "blocked", "post", "off_target")
PASS_TYPES = (
    *("pass", "cross", "throw_in", "goalkick"),
    *("freekick_crossed", "freekick_short", "corner_crossed", "corner_short"),
)
SHOT_TYPES = ("shot", "shot_freekick", "shot_penalty")
# SPADL's types, in which a carry is a `dribble`, plus the last three. Stored models know them by their order.
PLAY_TYPES = (
    *PASS_TYPES,
    *SHOT_TYPES,
    *("dribble", "take_on", "bad_touch", "foul", "tackle", "interception", "clearance"),
    *("keeper_save", "keeper_claim", "keeper_punch", "keeper_pick_up"),
    *("pressure", "block", "recovery"),
)
# These go with play and do not move the ball: the header that wins an aerial is a pass, a shot or a clearance besides.
CONTEXT_TYPES = ("aerial", "card", "substitution")
ACTION_TYPES = (*PLAY_TYPES, *CONTEXT_TYPES)
PHASES = ("set_piece", "build_up", "progression", "final_third", "counter")
# Only a provider can tell these. The other tags are worked out.
STATED_TAGS = ("high", "through_ball", "under_pressure", "inswinging", "outswinging", "straight")
TAGS = (*STATED_TAGS, "switch", "cutback", "progressive", "box_entry", "key_pass", "near_post", "central", "far_post")
RESTARTS = (*PASS_TYPES[2:], "shot_freekick", "shot_penalty")
RESULTS = ("success", "fail", "offside", "owngoal", "yellow_card", "red_card")
SHOOT_OUT = 5  # its period
KICK_OFF_MINUTE = {1: 0, 2: 45, 3: 90, 4: 105, SHOOT_OUT: 120}  # where each period's match clock starts
KICK_OFFS = {period: f"kick_off_{period}_s" for period in range(2, SHOOT_OUT)}  # columns of `matches`

TEXT, NUMBER, WHOLE, YES_NO, DAY = pa.string(), pa.float64(), pa.int64(), pa.bool_(), pa.timestamp("ms")


def schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns)


SCHEMAS = {
    "matches": schema(
        match_id=TEXT,
        provider=TEXT,
        competition=TEXT,
        season=TEXT,
        date=DAY,
        home_id=TEXT,
        away_id=TEXT,
        home_known=YES_NO,  # no where the files do not say which side was at home; missing means yes
        home_score=NUMBER,  # from the score sheet, not counted from events
        away_score=NUMBER,
        length_s=NUMBER,
        **dict.fromkeys(KICK_OFFS.values(), NUMBER),  # `length_s`, or missing, for a period that was not played
        events=NUMBER,  # missing where a file holds shots alone
        actions=NUMBER,
        context_actions=NUMBER,  # those of them that are of `CONTEXT_TYPES`
        shootout_kicks=NUMBER,
        unrecorded=TEXT,  # the action types that its file does not record in full, joined by spaces
        unrecorded_tags=TEXT,  # likewise, of `STATED_TAGS`
    ),
    "teams": schema(team_id=TEXT, name=TEXT),
    "players": schema(player_id=TEXT, name=TEXT, true_skill=NUMBER),  # skill in log-odds; simulated players only
    "appearances": schema(
        match_id=TEXT,
        team_id=TEXT,
        player_id=TEXT,
        position=TEXT,
        starter=YES_NO,
        on_s=NUMBER,
        off_s=NUMBER,
        sent_off=YES_NO,
    ),
    # A row for each player on the pitch, for each stretch in which their team's players and shape stay the same.
    "line_ups": schema(
        match_id=TEXT,
        team_id=TEXT,
        from_s=NUMBER,
        to_s=NUMBER,
        formation=TEXT,  # as 4-2-3-1
        player_id=TEXT,
        position=TEXT,  # of `DETAILED_POSITIONS`
    ),
    # Season totals, for providers without line-ups. `position` may list several, joined by ", ".
    "player_seasons": schema(
        player_id=TEXT,
        competition=TEXT,
        season=TEXT,
        minutes=NUMBER,
        position=TEXT,
        shots=NUMBER,
        goals=NUMBER,
        np_xg=NUMBER,
        xa=NUMBER,
        key_passes=NUMBER,
        team=TEXT,  # by name; several are joined by ", "
        np_goals=NUMBER,
        np_shots=NUMBER,
    ),
    "shots": schema(
        shot_id=TEXT,
        match_id=TEXT,
        team_id=TEXT,
        opponent_id=TEXT,
        player_id=TEXT,
        period=NUMBER,
        minute=NUMBER,  # as the file counts, for models and ids; `match_clock.minute_labels` is for showing
        typed_minute=TEXT,  # of an own sheet: 23 or 45+2
        elapsed_s=NUMBER,
        period_s=NUMBER,  # since the period's kick-off
        possession=NUMBER,
        x=NUMBER,
        y=NUMBER,
        body_part=TEXT,  # for models; `stated_body_parts` is for showing
        body_part_known=YES_NO,  # no where it is only the likeliest; missing means yes
        situation=TEXT,
        technique=TEXT,
        first_time=NUMBER,
        under_pressure=NUMBER,
        lead_up=TEXT,
        carry_m=NUMBER,
        assist=TEXT,
        assist_x=NUMBER,
        assist_y=NUMBER,
        assist_player_id=TEXT,
        # Of the team's last pass, whether or not it was an assist.
        pass_high=NUMBER,
        pass_speed_mps=NUMBER,
        advance_m=NUMBER,  # up the pitch, from where the ball was five seconds before the previous action
        contested=NUMBER,  # a header that was won in an aerial duel
        since_pressure_s=NUMBER,  # since an opponent last pressed, up to ten
        # From here on, not known when the ball is struck.
        goal=WHOLE,  # missing where a sheet has no outcomes
        outcome=TEXT,
        deflected=NUMBER,
        end_y=NUMBER,
        end_z=NUMBER,
        provider_xg=NUMBER,
    ),
    "freeze_frames": schema(
        shot_id=TEXT, match_id=TEXT, player_id=TEXT, x=NUMBER, y=NUMBER, teammate=YES_NO, keeper=YES_NO
    ),
    # `team_id` is the team that was given the goal; `player_id` is the opponent who put it in.
    "own_goals": schema(
        match_id=TEXT, team_id=TEXT, player_id=TEXT, period=NUMBER, minute=NUMBER, typed_minute=TEXT, elapsed_s=NUMBER
    ),
    # Uploaded tables of totals, a row per cell. `level` is team, match or player; `who` stands in for an id.
    "totals": schema(
        level=TEXT,
        who=TEXT,
        name=TEXT,
        team=TEXT,
        season=TEXT,
        competition=TEXT,
        match=TEXT,
        opponent=TEXT,
        venue=TEXT,
        position=TEXT,
        column=TEXT,
        value=NUMBER,
    ),
    # What tables of players say about them. `who` is that of `totals`; a provider's list has `player_id` instead.
    "profiles": schema(
        who=TEXT,
        player_id=TEXT,
        name=TEXT,
        team=TEXT,
        season=TEXT,
        age=NUMBER,  # as the file has it: FBref's is at the season's start, and Wyscout's on the day of the export
        born=DAY,
        birth_year=NUMBER,
        position=TEXT,  # as written, such as "CF, RW"
        foot=TEXT,
        height_cm=NUMBER,
        contract_until=DAY,
        market_value=NUMBER,
        person=TEXT,  # what a table has that is theirs at any club, such as FBref's address
        file=TEXT,  # its name, without folders and ending
    ),
    # Decimal odds, on any of `matches`, `results` and `unplayed`.
    "odds": schema(match_id=TEXT, bookmaker=TEXT, closing=YES_NO, home=NUMBER, draw=NUMBER, away=NUMBER),
    # From a coding tool. Times are the video's, and `labels` are "group: text", joined by " | ".
    "tagged_events": schema(timeline=TEXT, instance=TEXT, start_s=NUMBER, end_s=NUMBER, code=TEXT, labels=TEXT),
    "actions": schema(
        action_id=TEXT,
        match_id=TEXT,
        order=WHOLE,
        period=WHOLE,
        elapsed_s=NUMBER,
        duration_s=NUMBER,
        possession=NUMBER,
        possession_team_id=TEXT,
        team_id=TEXT,
        player_id=TEXT,
        type=TEXT,
        result=TEXT,
        body_part=TEXT,
        x=NUMBER,
        y=NUMBER,
        end_x=NUMBER,
        end_y=NUMBER,
        recipient_id=TEXT,  # of a completed pass; of a substitution, the player who comes on
        phase=TEXT,  # of the team in possession
        tags=TEXT,  # joined by |
    ),
}
# Matches of which only the score sheet is known, and those still to be played. They are kept apart from `matches`,
# where no shots would mean that nobody shot.
SCHEMAS |= dict.fromkeys(("results", "unplayed"), SCHEMAS["matches"])


def with_schema(columns: Mapping[str, Any] | pd.DataFrame, wanted: pa.Schema) -> pa.Table:
    """The columns in their canonical order and types. Those that are not given are missing."""
    given = {name: pa.array(columns[name], wanted.field(name).type, from_pandas=True) for name in columns}
    rows = max(map(len, given.values()), default=0)
    return pa.table([given[f.name] if f.name in given else pa.nulls(rows, f.type) for f in wanted], schema=wanted)


def conform(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """`table` as the canonical table called `name`."""
    return with_schema(table, SCHEMAS[name]).to_pandas()


def provider_of(ids: pd.Series) -> pd.Series:
    return ids.str.replace(r":.*", "", regex=True)


def main_provider(shots: pd.DataFrame) -> str:
    """The one with the most shots. Providers record them differently, so a single model takes one."""
    return str(next(iter(provider_of(shots["shot_id"]).mode()), ""))


def of_main_provider(shots: pd.DataFrame) -> pd.DataFrame:
    return shots[provider_of(shots["shot_id"]) == main_provider(shots)]


def home_known(matches: pd.DataFrame) -> pd.Series:
    """Whether `home_id` was at home, and not just named first."""
    return _unless_denied(matches["home_known"])


def stated_body_parts(shots: pd.DataFrame) -> pd.Series:
    """No more than the files say: a likely header is `HEAD_OR_OTHER`, and a likely kick is missing."""
    part = shots["body_part"].astype("str")
    lumped = (part == "head") & provider_of(shots["shot_id"]).isin(_ONE_TAG_FOR_HEAD_AND_BODY)
    guessed = lumped | ~_unless_denied(shots["body_part_known"])
    return part.mask(guessed).mask(guessed & (part == "head"), HEAD_OR_OTHER)


def stated_body_part(shot: pd.Series) -> str | None:
    return next(iter(stated_body_parts(shot.to_frame().T).dropna()), None)


def _unless_denied(flag: pd.Series) -> pd.Series:
    return flag.astype("boolean").fillna(True).astype(bool)


def without_provider(ids: pd.Series) -> pd.Series:
    """Ids as their provider writes them."""
    return ids.str.replace(r"^[a-z]+:", "", regex=True)


def first_year(seasons: pd.Series) -> pd.Series:
    """In which each began. Missing where its name has none."""
    return seasons.str.extract(r"((?:19|20)\d\d)", expand=False).astype(float)
