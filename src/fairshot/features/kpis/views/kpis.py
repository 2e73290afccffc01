"""Who rises and who falls once possession and context are taken out?"""

from dataclasses import replace
from functools import partial

import pandas as pd

from fairshot.errors import NeedsData
from fairshot.features.kpis.analysis import kpi_totals, kpis
from fairshot.features.kpis.analysis.kpi_totals import TEAMS_POSSESSION
from fairshot.features.kpis.analysis.kpis import KpiFilter, Kpis
from fairshot.features.kpis.charts import kpi_charts, pizza
from fairshot.features.xg.views.model_notes import of_model
from fairshot.methods.kpi.adjust import LEAST_GROUPS
from fairshot.methods.kpi.context import CIRCUMSTANCES
from fairshot.methods.kpi.definitions import Kpi
from fairshot.methods.kpi.normalise import NORMALISATIONS, correlations_with_possession
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import theme
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.view import (
    BAR,
    MATCH,
    PERCENT,
    PLAYER,
    TEAM,
    Bar,
    Block,
    Chart,
    Column,
    Table,
    View,
    scope_of,
    stamp,
)
from fairshot.presentation.wording import count, listed, lower, ordinal
from fairshot.tables import UNKNOWN_SEASON

_LEAST_PEERS, _LEAST_SLICES = 5, 3
_FORMATS = {"per_minute_in_play": "%.3f", "per_possession": "%.3f", "per_action": "%.4f", "per_opportunity": "%.1f"}
_ADJUSTED_FOR = {
    "opponent": "opponent",
    "venue": "venue",
    "state": "game state",
    "role": "starting or coming on",
    "phase": "phase of the season",
}
_ONLY_ADJUSTED = "Adjusted and its likely range allow for context. The counts and rates beside it do not."
_ROWS = {"team": "teams", "match": "matches", "player": "players"}


def comparison(counted: Kpis, shown: KpiFilter, kpi: Kpi, normalisation: str, split_by: str | None) -> View:
    rows = shown.of(counted.totals)
    if rows.empty:
        raise NeedsData("No rows are left with these filters.")
    table = counted.table(kpi, rows).sort_values([normalisation, "per_90", "count"], ascending=False, kind="stable")
    before = "count" if normalisation == "per_90" or table["per_90"].isna().all() else "per_90"
    ranked = table.dropna(subset=[before, normalisation])
    before_name, name = NORMALISATIONS[before][0], NORMALISATIONS[normalisation][0]
    notes = [*kpi_notes(counted, kpi), *_blanks(table, normalisation)]
    if (
        hidden := len(replace(shown, min_minutes=0).of(counted.totals)) - len(rows)
    ) and counted.settings.level != "player":
        notes.append(f"Hidden for having under {shown.min_minutes:,.0f} minutes: {count(hidden, 'row')}.")
    if normalisation == "per_opportunity" and rows["minutes"].max() > 1.1 * rows["minutes"].min():
        notes.append(
            "They played different minutes, which this total does not allow for. "
            + analyst_only("“Per opportunity, per 90” does.")
        )
    if ranked.empty:
        return View(
            counted.dataset,
            f"“{name}” cannot be worked out for {_lower(kpi)}.",
            "The table has the normalisations that can be. " + analyst_only("Choose one of them."),
            notes=notes,
            blocks=[_table(counted, table, kpi, normalisation)],
        )

    left = correlations_with_possession(table)
    slope = kpi_charts.slope_chart(ranked, before, normalisation, (before_name, name))
    first = Chart(
        "How the ranking changes",
        slope,
        "1 has the most. Blue lines move up the ranking, and orange ones down.",
        width=1.6,
    )
    blocks: list[Block | tuple[Block, ...]] = [first]
    if len(left):
        links = bars(left.rename(lambda key: NORMALISATIONS[key][0]), "From -1 to 1; 0 is no link")
        link = Chart(
            "Link with possession",
            links,
            "How much each version of the figure depends on possession. Near zero is fair.",
        )
        blocks = [(first, link)] if ranked["label"].str.len().max() < 30 else [first, link]
    if table["possession"].notna().any():
        blocks.append(
            tuple(
                Chart(f"{when}: {title}", kpi_charts.against_possession(ranked, key, f"{kpi.label}, {title}", colour))
                for when, key, title, colour in (
                    ("Before", before, before_name, theme.GREY),
                    ("After", normalisation, name, theme.BLUE),
                )
            )
        )
    if split_by:
        parts = counted.split(split_by)
        table = counted.table(kpi, parts[parts["label"].isin(rows["label"])])
        table = table.iloc[
            pd.Index(ranked["label"])
            .append(pd.Index(rows["label"]))
            .unique()
            .get_indexer(table["label"])
            .argsort(kind="stable")
        ]
        what, levels = CIRCUMSTANCES[split_by]
        dots = kpi_charts.by_circumstance(
            table, normalisation, f"{kpi.label}, {name}", list(ranked["label"][: kpi_charts.MOST_ROWS]), levels
        )
        blocks.insert(0, Chart(f"By {what.lower()}", dots, "A marker that rests on few minutes says little."))
    return View(
        counted.dataset,
        _headline(ranked.iloc[0], kpi, normalisation),
        " ".join([*_movers(ranked, before, normalisation), *_what_is_left(left, before, normalisation)]),
        notes,
        [*blocks, _table(counted, table, kpi, normalisation, split_by)],
        _method(counted) if table["adjusted"].notna().any() else "Nothing here is adjusted by a fitted model.",
        scope(counted, shown),
    )


def profile(counted: Kpis, shown: KpiFilter, label: str, normalisation: str) -> View:
    players, min_minutes = replace(shown, teams=()).of(counted.totals), shown.min_minutes
    [row] = players.index[players["label"] == label]
    player = players.loc[row]
    table, peers, position = kpis.percentiles(counted, players, row, normalisation)
    group = f"{position.lower()}s"
    among = count(peers, group[:-1]) + (f" with {min_minutes:,.0f} minutes or more" if min_minutes else "")
    if peers < _LEAST_PEERS:
        raise NeedsData(f"Percentiles need {_LEAST_PEERS} players, and the data has {among}. Lower the minimum.")
    table["defensive"] = [kpi.defensive for kpi in counted.kpis]
    slices = table.dropna(subset="percentile").sort_values("defensive", kind="stable")
    if slices.empty:
        raise NeedsData(f"“{NORMALISATIONS[normalisation][0]}” is blank on every KPI for {player['name']}.")
    by_label = {kpi.label: kpi for kpi in counted.kpis}
    door = None if counted.settings.columns else lambda row: counted.actions(by_label[row["kpi"]], player)
    columns = [
        Column("kpi", "KPI"),
        Column("value", NORMALISATIONS[normalisation][0], _FORMATS.get(normalisation, "%.2f"), door=door),
        Column("percentile", "Percentile", "%.0f", bar=PERCENT),
    ]
    blocks: list[Block] = [Table("Percentiles", table, columns)]
    if len(slices) >= _LEAST_SLICES:
        title = f"{player['label']}: {NORMALISATIONS[normalisation][0]}, percentiles among {among}"
        picture = pizza.pizza(
            title, list(slices["kpi"]), list(slices["percentile"]), list(slices["defensive"]), stamp(counted.dataset)
        )
        blocks.insert(
            0,
            Chart(
                "Profile", picture, "A longer slice is more, which for fouls or xG against is not better.", width=1.2
            ),
        )
    high, low = (slices.loc[at] for at in (slices["percentile"].idxmax(), slices["percentile"].idxmin()))
    return View(
        counted.dataset,
        (
            f"Among {group}, {player['name']} ranks highest for {lower(high['kpi'])} "
            f"({ordinal(round(high['percentile']))} percentile) and lowest for {lower(low['kpi'])} "
            f"({ordinal(round(low['percentile']))})."
        ),
        f"Compared with {among}."
        + ("" if pd.isna(player["minutes"]) else f" {player['name']} played {count(player['minutes'], 'minute')}."),
        blocks=[tuple(blocks)],
        method=f"Percentiles within position. {': '.join(NORMALISATIONS[normalisation])}",
        scope=scope(counted, replace(shown, teams=())),
    )


def scope(counted: Kpis, shown: KpiFilter) -> list[str]:
    least = [f"{shown.min_minutes:,.0f} minutes or more"] * bool(shown.min_minutes)
    return scope_of(counted.dataset, shown.competitions, shown.seasons, shown.teams, shown.positions, least)


def _lower(kpi: Kpi) -> str:
    return kpi.label if kpi.key.startswith(kpi_totals.OWN_COLUMN) else lower(kpi.label)


def _headline(top: pd.Series, kpi: Kpi, normalisation: str) -> str:
    if normalisation != "adjusted":
        how = NORMALISATIONS[normalisation][0]
        return (
            f"Top for {_lower(kpi)} ({how if 'PAdj' in how else lower(how)}): {top['label']}, with "
            f"{top[normalisation]:,.4g}."
        )
    interval = "" if pd.isna(top["low"]) else f" (likely {top['low'] - 1:+.0%} to {top['high'] - 1:+.0%})"
    doubt = ", which could be chance" if top["low"] <= 1 <= top["high"] else ""
    of_whom = "" if pd.isna(top["position"]) else f" for a {top['position'].lower()}"
    margin = (
        f"{abs(top['adjusted'] - 1):.0%} {'more' if top['adjusted'] >= 1 else 'less'} than "
        f"expected{of_whom}{interval}{doubt}"
    )
    return f"Top for {_lower(kpi)}, allowing for possession: {top['label']}, with {margin}."


def _movers(ranked: pd.DataFrame, before: str, after: str) -> list[str]:
    was, now = kpi_charts.ranks(ranked[before]), kpi_charts.ranks(ranked[after])
    # Only moves into or out of the part of the ranking that is drawn.
    rise = (was - now)[now <= kpi_charts.MOST_ROWS - 4 if len(ranked) > kpi_charts.MOST_ROWS + 4 else now > 0]
    fall = (now - was)[was <= kpi_charts.MOST_ROWS // 2 if len(ranked) > kpi_charts.MOST_ROWS + 4 else was > 0]
    moved = [
        f"{ranked['label'][row]} {way} from {ordinal(was[row])} to {ordinal(now[row])}"
        for way, moves in (("up", rise), ("down", fall))
        for row in moves[moves > 0].nlargest(1).index
    ]
    return [f"Against the {lower(NORMALISATIONS[before][0])} ranking, that moves {listed(moved)}."] * bool(moved)


def _what_is_left(left: pd.Series, before: str, after: str) -> list[str]:
    if before not in left or after not in left:
        return []
    overshoot = ", so it over-corrects" if left[before] * left[after] < 0 and abs(left[after]) > 0.2 else ""
    change = f"{left[before]:+z.2f} before and {left[after]:+z.2f} after"
    return [f"How closely the figure just follows possession (0 is not at all, ±1 fully): {change}{overshoot}."]


def _blanks(table: pd.DataFrame, normalisation: str) -> list[str]:
    reasons = table.loc[table[normalisation].isna(), "blank_because"].value_counts()
    return [f"Blank for {count(rows, 'row')}: {reason}." for reason, rows in reasons[:3].items()]


def _table(counted: Kpis, table: pd.DataFrame, kpi: Kpi, normalisation: str, split_by: str | None = None) -> Table:
    percent = {key: 100 * table[key] for key in ("possession", "possession_passes", "possession_time")}
    both = table["possession_time"].notna().any()
    columns = [
        Column("label", "Name", link={"player": PLAYER, "team": TEAM, "match": MATCH}[counted.settings.level].by("id")),
        Column("split", "When"),
        Column("position", "Position"),
        Column("minutes", "Minutes", "%,.0f"),
        *([] if both else [Column("possession", "Possession", "%.1f%%")]),
        Column("possession_passes", "Possession (passes)", "%.1f%%", "Possession as the team's share of passes."),
        Column("possession_time", "Possession (time)", "%.1f%%", "Possession as the team's share of the time in play."),
        Column(
            "adjusted",
            *NORMALISATIONS["adjusted"][:1],
            "%.2f",
            NORMALISATIONS["adjusted"][1],
            bar=Bar(1, ends=("low", "high")),
        ),
        Column("low", "Likely low", "%.2f", "The lower end of the likely range (95%) for Adjusted."),
        Column("high", "Likely high", "%.2f", "The upper end of the likely range (95%) for Adjusted."),
        *(
            Column(
                key,
                name,
                "%,.0f" if key == "count" and kpi.whole else _FORMATS.get(key, "%.2f"),
                meaning,
                bar=BAR if key == normalisation else None,
                technical=key not in ("count", "per_90", normalisation),
            )
            for key, (name, meaning) in NORMALISATIONS.items()
            if key != "adjusted"
        ),
        Column("blank_because", "Why blank"),
    ]
    filled = [c for c in columns if c.key in table and (table[c.key].notna().any() or c.key == "count")]
    if len(table) and counted.actions(kpi, table.iloc[0], split_by):
        door = partial(counted.actions, kpi, split_by=split_by)
        filled = [replace(it, door=door) if it.key in ("count", "per_90", normalisation) else it for it in filled]
    return Table(
        f"{kpi.label}, every way",
        table.assign(**percent),
        filled,
        " ".join(
            filter(
                None, [kpi.meaning and f"{kpi.label}. {kpi.meaning}", _ONLY_ADJUSTED * bool(table["adjusted"].count())]
            )
        ),
        id_column="id",
        brief=(
            "label",
            "split",
            "minutes",
            "per_90",
            normalisation,
            *(("low", "high") if normalisation == "adjusted" else ()),
        ),
    )


def _method(counted: Kpis) -> str:
    settings = counted.settings
    factors = [
        _ADJUSTED_FOR[key]
        for key in settings.adjust_for
        if counted.cells.filter([key, f"{key}_id"]).notna().any(axis=None)
    ]
    position = ["position"] if "position" in counted.cells and counted.cells["position"].notna().any() else []
    measure = (
        "" if settings.columns else " (share of passes)" if settings.possession == "passes" else " (time on the ball)"
    )
    noise = (
        " Totals do not show how a count varies from match to match, so intervals err on the wide side."
        if settings.columns and (counted.totals["match"] == "").all()
        else ""
    )
    return (
        f"“Adjusted” allows for {listed([f'possession{measure}', *factors, *position], 9)}, against the other "
        f"{_ROWS[settings.level]} of the same competition and season, by a held-out Poisson regression.{noise}"
    )


def kpi_notes(counted: Kpis, kpi: Kpi) -> list[str]:
    columns = counted.settings.columns
    notes = of_model(counted.scored) if counted.scored and not kpi.whole else []
    if columns and columns.possession == TEAMS_POSSESSION:
        notes.append(
            "Possession is the team's over the season, since the table does not give it for a player's own minutes."
        )
    if columns and (
        disputed := sorted(
            {name.partition(" [")[0] for name in counted.outcomes if name.endswith("]") and " [" in name}
        )
    ):
        notes.append(f"The files disagree on {listed(disputed)}, so each file's column is kept apart, under its name.")
    undated = counted.totals["season"] == UNKNOWN_SEASON
    if columns and counted.totals["id"][undated].isin(counted.totals["id"][~undated]).any():
        notes.append(
            "Some tables name their season and others do not, so they were not joined. "
            + analyst_only("Put the season in each file's name, as in 2023-24, and upload it again.")
        )
    if not columns:
        matches, teams = counted.cells["match_id"].nunique(), counted.cells.groupby("team_id")["match_id"].nunique()
        if left_out := len(counted.dataset.table("matches")) - matches:
            notes.append(
                f"Left out, because the files have little but their shots: {count(left_out, 'match', 'matches')}."
            )
        if matches >= LEAST_GROUPS and len(teams) > 4 and teams.max() > matches / 2:
            notes.append(
                "One club plays in most of these matches, so what is expected is largely learnt from that club."
            )
    return notes
