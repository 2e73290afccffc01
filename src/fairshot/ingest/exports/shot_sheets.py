"""One reader for the tables of shots that `shot_formats` describes."""

import numpy as np
import pandas as pd

from fairshot import pitch, tables
from fairshot.errors import BadFile
from fairshot.ingest.assembly import labels
from fairshot.ingest.exports import columns, shot_formats, shot_matches
from fairshot.ingest.exports.shot_formats import OWN_GOAL, SAVED_OR_BLOCKED, SHOOT_OUT, ShotFormat
from fairshot.ingest.reading import SCHEMAS, Reading, from_columns
from fairshot.ingest.sheets import cells
from fairshot.ingest.sheets.own import clock, coordinates
from fairshot.ingest.sheets.own.coordinates import Coordinates

# A goal from nearer than this to the player's own goal line is an own goal, in a file that does not mark them.
OWN_GOALS_WITHIN_M = 30
_COMMON_SIZES = ((1, 1), (100, 100), (105, 68), (120, 80))
_CLEARLY_LIKELIER = 3  # in log odds
_LAST_MINUTE = 200


def read(text: str, path: str) -> Reading | None:
    """None for other tables, and for a provider's whose coordinates someone has changed: those need a mapping."""
    for layout in (layout for layout in shot_formats.FORMATS if columns.shows(text, layout.signs)):
        table = columns.named_table(text, {**shot_formats.USUAL_HEADINGS, **layout.headings}, layout.required)
        if table is not None and (rows := _rows(layout.prepared(table), layout)) is not None:
            return _reading(shot_matches.with_ids(rows, layout.provider, path), layout)
    return None


def _rows(table: pd.DataFrame, layout: ShotFormat) -> pd.DataFrame | None:
    known = cells.known_words(table["outcome"], layout.outcomes).notna()
    table = table[known] if layout.other_events else table[table[["x", "y", "outcome"]].count(axis=1) > 0]
    if not known.any() or known.sum() < len(table) / 2 or not table["x"].count():
        return None
    outcome = cells.words(cells.filled(table["outcome"]), layout.outcomes)
    own = (outcome == OWN_GOAL) | ((outcome == "goal") & (columns.flags(table["own_goal"]) == 1))
    if (size := _size(table[~own], layout)) is None:
        return None
    x, y = _places(table, layout, size)
    if not columns.has(table, "own_goal") and not table["own_goal"].count() and not layout.own_goals_under_scorers:
        own |= (outcome == "goal") & (x < OWN_GOALS_WITHIN_M)
    try:
        coordinates.check_believable(pd.DataFrame({"x": x, "y": y})[~own])
    except BadFile:
        return None

    blocked = columns.flags(table["blocked"])
    blocked = blocked.fillna(0) if blocked.count() else blocked
    outcome = outcome.mask((outcome == SAVED_OR_BLOCKED) & (blocked == 0), "saved")
    outcome = outcome.mask((outcome != "goal") & (blocked == 1), "blocked")
    situation = cells.words(table["situation"], shot_formats.SITUATIONS)
    on_the_spot = np.isclose(x, pitch.PENALTY_SPOT[0], atol=0.01) & np.isclose(y, pitch.PENALTY_SPOT[1], atol=0.01)
    unmarked = situation.isna() & (layout.exact_spot and not columns.has(table, "penalty"))
    situation = situation.mask((columns.flags(table["penalty"]) == 1) | (unmarked & on_the_spot), "penalty")
    period, minute, period_s = _times(table, layout)
    # If saves cannot be told from blocks, the only shots known to be on target would be the goals.
    placed = (outcome != "blocked") & (outcome != SAVED_OR_BLOCKED).all()
    return table.assign(
        x=x.mask(situation == "penalty", pitch.PENALTY_SPOT[0]),
        y=y.mask(situation == "penalty", pitch.PENALTY_SPOT[1]),
        own_goal=own,
        goal=(outcome == "goal").astype(int),
        outcome=outcome.where(outcome.isin(tables.OUTCOMES)),
        situation=situation,
        body_part=cells.words(table["body_part"], shot_formats.BODY_PARTS),
        period=period.mask(situation == SHOOT_OUT, tables.SHOOT_OUT),
        minute=minute,
        period_s=period_s,
        provider_xg=cells.shares(table["xg"]),
        **_placement(table, layout, size).where(placed, axis=0),
    )


def _size(shots: pd.DataFrame, layout: ShotFormat) -> tuple[float, float] | None:
    """How far the numbers run: as the provider draws them, unless they are clearly likelier on another scale."""
    usual = (layout.drawing.length, layout.drawing.width)
    x, y = (cells.decimals(shots[axis]) for axis in "xy")

    def likelihood(length: float, width: float) -> float:
        on_pitch = (x <= length) & (y <= width) & (x >= 0) & (y >= 0)  # a slip in one row is named later
        if on_pitch.sum() < 0.9 * x.count():
            return -np.inf
        written = Coordinates("custom", length, width, attack="low" if layout.from_goal else "high")
        total = coordinates.log_likelihood(shots["x"][on_pitch], shots["y"][on_pitch], written)
        return total * x.count() / max(on_pitch.sum(), 1)

    odds = {size: likelihood(*size) + _CLEARLY_LIKELIER * (size == usual) for size in (usual, *_COMMON_SIZES)}
    best = max(odds, key=odds.__getitem__)
    return best if best in (usual, *layout.stretched_to) and np.isfinite(odds[best]) else None


def _places(table: pd.DataFrame, layout: ShotFormat, size: tuple[float, float]) -> tuple[pd.Series, pd.Series]:
    shares = [cells.decimals(table[axis]) / most for axis, most in zip("xy", size, strict=True)]
    for axis, share, most in zip("xy", shares, size, strict=True):
        cells.refuse(table[axis], (share - 0.5).abs() > 0.55, f"beyond a pitch of 0 to {most:g}. Correct the row.")
    along, across = (1 - share if layout.from_goal else share for share in shares)
    drawing, placed = layout.drawing, along.notna() & across.notna()
    return (
        pd.Series(drawing.x_m(along * drawing.length), table.index).where(placed).round(6),
        pd.Series(drawing.y_m(across * drawing.width), table.index).where(placed).round(6),
    )


def _placement(table: pd.DataFrame, layout: ShotFormat, size: tuple[float, float]) -> pd.DataFrame:
    """Sofascore turns the pitch round, but not the goal. Scrapers that stretch y may or may not stretch the goal's."""
    across, drawing = cells.decimals(table["end_y"]), layout.drawing
    middle = across.median() if across.count() else 0
    width = min((size[1], drawing.width), key=lambda width: abs(middle - width / 2))
    end_y = pd.Series(drawing.y_m(across * drawing.width / width), table.index)
    if "end_y_m" in table:
        end_y = table["end_y_m"].astype(float)
    return pd.DataFrame({"end_y": end_y, "end_z": (cells.decimals(table["end_z"]) * layout.end_z_m).where(end_y >= 0)})


def _times(table: pd.DataFrame, layout: ShotFormat) -> tuple[pd.Series, pd.Series, pd.Series]:
    """The period, the minute as counted from 0, and the seconds since the period's kick-off."""
    period, period_s = columns.periods(table["period"]), cells.decimals(table["period_s"])
    shown = cells.decimals(table["minute"]) // 1
    cells.refuse(table["minute"], (shown < 0) | (shown > _LAST_MINUTE), "which is no minute. Correct the row.")
    if layout.first_minute and columns.has(table, "added"):
        ends = [tables.KICK_OFF_MINUTE[it] for it in range(2, tables.SHOOT_OUT)]
        period = period.fillna(pd.Series(np.searchsorted(ends, shown) + 1.0, table.index).where(shown.notna()))
    minute = (shown + cells.whole_numbers(table["added"], most=60).fillna(0) - layout.first_minute).clip(lower=0)
    kick_off = period.map(tables.KICK_OFF_MINUTE)
    minute = (kick_off + period_s // 60).fillna(minute)
    seconds = (60 * (minute - kick_off) + cells.decimals(table["second"])).clip(lower=0)
    return period, minute, period_s.where(period.notna()).fillna(seconds)


def _reading(rows: pd.DataFrame, layout: ShotFormat) -> Reading:
    kicks = (rows["period"] == tables.SHOOT_OUT) | clock.shoot_out_kicks(rows)
    own_goals = rows[rows["own_goal"] & ~kicks].drop_duplicates("shot_id")
    if not layout.own_goals_under_scorers:
        own_goals = own_goals.assign(team_id=own_goals["opponent_id"])
    leagues = {name: _competition(name, layout) for name in rows["competition"].dropna().unique()}
    matches = rows.assign(
        provider=layout.provider,
        competition=rows["competition"].map(leagues).astype("str"),
        shootout_kicks=kicks.groupby(rows["match_id"]).transform("sum"),
    )
    sides = [rows[[f"{side}_id", side]].set_axis(["team_id", "name"], axis=1) for side in ("team", "opponent")]
    by_name = {
        "matches": matches.groupby("match_id", as_index=False).first(),
        "teams": pd.concat(sides).dropna().drop_duplicates(),
        "players": rows[["player_id"]].assign(name=rows["player"].fillna("")).dropna().drop_duplicates(),
        "shots": rows[~rows["own_goal"] & ~kicks],
        "own_goals": own_goals,
    }
    if rows["passer"].count():
        by_name["passers"] = rows[["shot_id"]].assign(name=rows["passer"].str.casefold()).dropna().drop_duplicates()
        squads = rows[["player_id", "team_id", "match_id"]].assign(name=rows["player"].str.casefold())
        by_name["squads"] = squads.dropna().drop_duplicates()
    return Reading(
        layout.name, {name: from_columns(name, it.filter(SCHEMAS[name].names)) for name, it in by_name.items()}
    )


def _competition(name: str, layout: ShotFormat) -> str:
    """Understat has six leagues, under short names. Other sites have many a Premier League and Serie A."""
    return (layout.provider == "understat" and labels.competition_from(name)) or name
