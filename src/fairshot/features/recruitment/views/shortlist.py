"""Who did most in the seasons that are here?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from fairshot import needs
from fairshot.features.players.analysis.alike import Matters
from fairshot.features.players.views import alike
from fairshot.features.recruitment.analysis.shortlist import FORECAST, LEAST_SHOTS, Measure, Pool, Wanted
from fairshot.features.xg.views import model_notes
from fairshot.methods.players.peers import LEAST_PEERS
from fairshot.needs import Has
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import BAR, PERCENT, PLAYER, TEAM, Briefing, Chart, Column, Table, scope_of
from fairshot.presentation.wording import close_behind, count, listed, lower, told_apart
from fairshot.questions import Question

LEAGUES = "League strength is not adjusted for: the same number is worth more in a stronger league. " + analyst_only(
    "Search ranks by projections for your league."
)
TOP = 15
_PRINTED_MEASURES = 5
_FEW_MINUTES = 450
_WHO = [
    Column("name", "Player", link=PLAYER),
    Column("team", "Team", link=TEAM),
    Column("league", "Competition"),
    Column("place", "Position"),
    Column("age", "Age", "%d", "Today, from a date of birth; otherwise as the uploaded table gives it."),
    Column("minutes", "Minutes", "%,d"),
]
_GAP = Column(
    "gap", "Difference", "%.0f", "The average gap in percentile points. Steadier metrics count more.", bar=BAR
)


def shortlist(pool: Pool, wanted: Wanted, keys: Sequence[str], by: Measure) -> Briefing:
    keys = _led_by(by, keys)
    rows = in_order(pool, wanted, by)
    ranked = rows.dropna(subset=by.key)
    if ranked.empty:
        return _view(pool, wanted, "Shortlist", "No player matches these filters.", "")
    chart, table = _chart(ranked[:TOP], by), _table(pool, "Shortlist", rows, keys)
    return _view(pool, wanted, "Shortlist", *answer(ranked, by), chart, table, TOP)


def in_order(pool: Pool, wanted: Wanted, by: Measure) -> pd.DataFrame:
    return pool.shown(wanted).sort_values(by.key, ascending=False, kind="stable")


def answer(ranked: pd.DataFrame, by: Measure) -> tuple[str, str]:
    first, style = ranked.iloc[0], by.format
    among = count(len(ranked), "player")
    headline = f"{first['name']} leads {among} for {lower(by.label)}, with {style % first[by.key]}."
    detail = "Getting and creating chances tends to carry over to next season; a hot finishing run rarely does."
    if pd.notna(low := first[f"{by.key}:low"]):
        near = int((ranked[by.key][1:] >= low).sum())
        detail = f"{close_behind(style % low, style % first[f'{by.key}:high'], near, 'player')} {detail}"
    return headline, detail


def most_like(
    pool: Pool, wanted: Wanted, keys: Sequence[str], player_id: str, matters: Matters | None = None
) -> Briefing:
    if found := pool.plays_like(player_id, wanted, matters or Matters()):
        seasons = (sorted(set(pool.seasons[name])) for name in ("competition", "season"))
        return alike.most_like(pool.dataset, found, scope_of(pool.dataset, *seasons, *_narrowed(pool, wanted)))
    own, (near, ranks) = pool.players.loc[[player_id]], pool.most_like(player_id, list(keys), wanted)
    name = own["name"].iloc[0]
    if near.empty:
        why = f"It needs two metrics besides the forecast, and {LEAST_PEERS} regulars in the position. " + analyst_only(
            "Widen the filters."
        )
        return _view(pool, wanted, f"Like {name}", f"Nobody here can be compared with {name}.", why)
    gaps, close = ranks[1:] - ranks.iloc[0], ranks[1:6]
    nearest, widest = near.iloc[0], gaps.iloc[0].abs().idxmax()
    way = "higher" if gaps.iloc[0][widest] > 0 else "lower"
    detail = (
        f"Over {count(gaps.shape[1], 'metric')}, {nearest['name']} is {nearest['gap']:.0f} percentile points away on "
        f"average, and furthest on {lower(pool.measures[widest].label)} ({gaps.iloc[0].abs().max():.0f} {way}). "
        "Similar numbers do not mean the same role."
    )
    dots = pd.DataFrame({"value": ranks.iloc[0], "low": close.min(), "high": close.max()})
    dots["label"] = [pool.measures[key].label for key in ranks]
    figure = ranges(dots, "Percentile", name, f"The nearest {len(close)}", 50, ".0f", (-2, 102))
    chart = Chart(f"Profile of {name}", figure, "Among all who play in any of that player's positions.")
    table = _table(pool, "Most alike", pd.concat([own.assign(gap=0.0), near]), keys, [_GAP])
    headline = f"Most like {name}: {listed(list(near['name'][:3]))}."
    return _view(pool, wanted, f"Like {name}", headline, detail, chart, table, TOP)


def _led_by(by: Measure, keys: Sequence[str]) -> list[str]:
    """The metric that ranks the list comes first, so that it is among the few that fit on paper."""
    return list(dict.fromkeys([by.key, *keys]))


def _view(
    pool: Pool,
    wanted: Wanted | None,
    title: str,
    headline: str,
    detail: str,
    chart: Chart | None = None,
    table: Table | None = None,
    printed_rows: int = 0,
) -> Briefing:
    leagues: dict[tuple[str, ...], list[str]] = {}
    for competition, seasons in pool.seasons.groupby("competition")["season"]:
        leagues.setdefault(tuple(seasons), []).append(competition)
    narrowed = _narrowed(pool, wanted)
    scope = [line for seasons, of in leagues.items() for line in scope_of(pool.dataset, of, seasons, *narrowed)]
    return Briefing(
        pool.dataset,
        headline,
        detail,
        [LEAGUES, *_notes(pool, wanted), *model_notes.of_model(pool.scored)],
        [block for block in (chart, table) if block],
        f"Without penalties, on held-out xG from {pool.scored.title}. A percentile is among players "
        f"of the same position with {_sample(pool, pool.usual_least)} or more, after shrinking for minutes. "
        "The forecast is goals above xG in "
        "the next 100 shots, shrunk towards average. An adjusted KPI is 1 for what is expected of that position "
        "and possession.",
        scope,
        title,
        [(block,) for block in (chart, table and _for_print(table, printed_rows)) if block],
    )


def _narrowed(pool: Pool, wanted: Wanted | None) -> list[Sequence[str]]:
    if wanted is None:
        return []
    ages = [f"aged {age} or {way}" for age, way in ((wanted.youngest, "over"), (wanted.oldest, "under")) if age]
    return [wanted.positions, [f"{_sample(pool, wanted.least or pool.usual_least)} or more"], ages]


def of_minutes(pool: Pool) -> list[str]:
    """Where they are not known, or too few for a rate to mean much."""
    if not pool.real_minutes:
        stale = len(pool.dataset.table("player_seasons").merge(pool.seasons))
        supply = "shot and player files of the same date and teams" if stale else needs.SUPPLIED_BY[Has.MINUTES]
        return [
            "Minutes are not known, so these are totals, which favour those who played most. "
            + analyst_only(f"Add {supply}.")
        ]
    if (most := pool.players["minutes"].max()) < _FEW_MINUTES:
        return [
            f"Nobody has played more than {count(most, 'minute')}, so the order is mostly luck. "
            + analyst_only("Add matches.")
        ]
    return []


def _notes(pool: Pool, wanted: Wanted | None) -> list[str]:
    notes, players = of_minutes(pool), pool.players
    if (
        pool.real_minutes
        and wanted
        and (untimed := int((players["minutes"].isna() & (players["all_shots"] > 0)).sum()))
    ):
        notes.append(
            f"Left out: {count(untimed, 'player')} whose minutes are not known, or are for other matches than their "
            "shots. " + analyst_only("Add line-ups, or a player file of the same date as the shots.")
        )
    if not any(key.endswith("_adjusted") for key in pool.measures):
        notes.append(
            "Adjusted KPIs need ten matches or more with every event. "
            + analyst_only(f"Add {needs.SUPPLIED_BY[Has.ALL_EVENTS]}.")
        )
    if wanted and (wanted.youngest or wanted.oldest):
        ageless = int(pool.shown(replace(wanted, youngest=None, oldest=None))["age"].isna().sum())
        hidden = f" That hides {count(ageless, 'player')} whose age is not known." * bool(ageless)
        notes.append(f"Only players {listed(_narrowed(pool, wanted)[-1])}.{hidden}")
    if wanted and wanted.positions:
        unplaced = int(pool.shown(replace(wanted, positions=()))["position"].isna().sum())
        notes += [f"The position filter hides {count(unplaced, 'player')} whose position is not known."] * bool(
            unplaced
        )
    if players["position"].isna().all():
        notes.append("Positions are not known, so percentiles are among all players.")
    return notes


def _chart(rows: pd.DataFrame, by: Measure) -> Chart:
    labels = told_apart(rows["name"].mask(rows["name"].duplicated(keep=False), rows["label"]))
    dots = rows.assign(label=labels, value=rows[by.key], low=rows[f"{by.key}:low"], high=rows[f"{by.key}:high"])
    interval = "Likely range (90%)" if by.key == FORECAST else "Likely range (95%)"
    caption = "Where the ranges overlap a lot, the order could be luck." if dots["low"].notna().any() else ""
    return Chart(by.label, ranges(dots, by.label, "Estimate" if by.key == FORECAST else "So far", interval), caption)


def _table(pool: Pool, title: str, rows: pd.DataFrame, keys: Sequence[str], more: Sequence[Column] = ()) -> Table:
    rows = rows.assign(place=rows["group"].replace("", None))
    who = [c for c in _WHO if rows[c.key].notna().any() and (c.key != "league" or pool.players["league"].nunique() > 1)]
    columns = [who[0], *more, *who[1:]]
    for measure in (pool.measures[key] for key in keys):
        door = partial(_door, pool, measure.key) if measure.has_actions else None
        columns.append(Column(measure.key, measure.label, measure.format, measure.meaning or None, door=door))
        if rows[rank := f"{measure.key}:percentile"].notna().any():
            columns.append(
                Column(
                    rank,
                    f"{measure.label}, percentile",
                    "%.0f",
                    f"{measure.label}: percentile within position.",
                    heading="Pct",
                    bar=PERCENT,
                )
            )
    caption = (
        "Each metric is followed by its percentile (Pct) within position. Higher is more, which "
        f"for fouls or xG against is not better. A rate per shot needs {LEAST_SHOTS} shots."
    )
    return Table(title, rows.rename_axis("player_id").reset_index(), columns, caption, "player_id")


def _door(pool: Pool, key: str, row: pd.Series) -> Question | None:
    return pool.actions(key, row["player_id"])


def _for_print(table: Table, most_rows: int) -> Table:
    """With the first few metrics."""
    fixed = {column.key for column in (*_WHO, _GAP)}
    keys = [c.key for c in table.columns if c.key not in fixed and ":" not in c.key][:_PRINTED_MEASURES]
    brief = [c.key for c in table.columns if c.key in fixed or c.key.partition(":")[0] in keys]
    return replace(table, caption="Pct is the percentile within position.", brief=brief, first_rows=most_rows)


def _sample(pool: Pool, least: float) -> str:
    return count(least, "minute" if pool.real_minutes else "shot")
