"""Who really does more of something, once possession and context are taken out."""

from dataclasses import dataclass

import msgspec
import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.kpis.analysis import kpi_events, kpi_totals
from fairshot.features.players.analysis import positions
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.kpi import adjust
from fairshot.methods.kpi.context import CIRCUMSTANCES
from fairshot.methods.kpi.definitions import KPIS, Kpi
from fairshot.methods.kpi.normalise import explain_blanks, normalise, opportunity
from fairshot.methods.players import peers
from fairshot.methods.players import rates as rates_of_players
from fairshot.needs import SUPPLIED_BY, Has
from fairshot.questions import STATES, Question, Step
from fairshot.stats import rates
from fairshot.workspace.records.changes import ColumnsChosen

ADJUSTMENTS = ("opponent", "venue", "state", "role", "phase")
USUAL_ADJUSTMENTS = ("opponent", "venue", "state", "role")
EXPECTED = "expected:"
# A keeper's three blocks are several times a keeper's usual, and say nothing. Under this share of the usual rate
# for all players, a ratio is not given.
_RARE = 0.1
_USUAL_MINUTES = 900
_SEASON = ["competition", "season"]
_UNITS = {"team": ["team_id"], "match": ["team_id", "match_id", "opponent_id"], "player": ["player_id", "team_id"]}
_DESCRIBED = ["id", "name", "team", "team_id", *_SEASON, "match", "opponent", "date", "position", "split", "label"]


@dataclass(frozen=True)
class KpiSettings:
    level: str = "team"
    columns: ColumnsChosen | None = None  # given for a table of totals; otherwise the events are used
    possession: str = "passes"  # or "time"
    adjust_for: tuple[str, ...] = USUAL_ADJUSTMENTS  # besides possession, the season and a player's position


@dataclass(frozen=True)
class Kpis:
    dataset: Dataset
    settings: KpiSettings
    kpis: list[Kpi]
    cells: pd.DataFrame  # with each KPI's expected count
    spreads: dict[str, float | None]  # each KPI's dispersion; None where no interval can be given
    totals: pd.DataFrame  # a row per team, match or player
    outcomes: pd.DataFrame  # row for row with `totals`, by name
    scored: Scored | None

    @property
    def averaged(self) -> list[str]:
        """The chosen columns of a table that were averages already."""
        chosen = self.settings.columns
        counts = (*chosen.defensive, *chosen.attacking) if chosen else ()
        return [name for name in kpi_totals.averaged(self.outcomes, chosen) if name in counts] if chosen else []

    @property
    def splits(self) -> list[str]:
        return [
            key
            for key in CIRCUMSTANCES
            if not self.settings.columns and key in self.cells and self.cells[key].notna().any()
        ]

    def split(self, by: str) -> pd.DataFrame:
        """As `totals`, with a row for each level of a circumstance. Cells where it is not known are left out."""
        if by not in self.splits:
            raise NeedsData(f"These rows cannot be split by {CIRCUMSTANCES[by][0].lower()}.")
        return _summed(self.dataset, self.cells, self.settings, by)

    def actions(self, kpi: Kpi, row: pd.Series, split_by: str | None = None) -> Question | None:
        """Those that one row of `table` counts. None for a player's xG against, which is the team's."""
        of_player, cells = self.settings.level == "player", self.cells
        if self.settings.columns or (of_player and kpi.key == "xg_against"):
            return None
        keys = {key: row[key] for key in (*_SEASON, "team_id")} | ({"player_id": row["id"]} if of_player else {})
        keys |= {split_by: row["split"]} if split_by else {}
        keys |= {"match_id": row["match"]} if self.settings.level == "match" else {}
        matches = cells.loc[(cells[list(keys)] == pd.Series(keys)).all(axis=1), "match_id"].unique()
        who = {"opponent" if kpi.key == "xg_against" else "team": row["team_id"]} | {"player": (row["id"],) * of_player}
        if split_by == "state":  # a step's is that of the acting team
            at = STATES.index(row["split"].lower())
            who["state"] = STATES[2 - at if kpi.key == "xg_against" else at]
        step = msgspec.structs.replace(kpi.actions or Step(type="any_shot"), **who)
        return Question((step,), kpi.label if kpi.actions else "Shots", tuple(matches))

    def table(self, kpi: Kpi, totals: pd.DataFrame) -> pd.DataFrame:
        """One KPI under every normalisation, for rows of `totals` or of `split`."""
        plain, spread = normalise(totals, kpi), self.spreads[kpi.key]
        expected = totals[EXPECTED + kpi.key].where(plain["per_opportunity_90"].notna())
        usual = totals["minutes"] * self.totals[kpi.key].sum() / max(self.totals["minutes"].sum(), 1)
        comparable = expected.mask(expected < _RARE * usual) if self.settings.level == "player" else expected
        fitted = adjust.against_expected(plain["count"], comparable, np.nan if spread is None else spread)
        unexplained = plain["per_opportunity_90"].notna() & fitted["adjusted"].isna()
        more = explain_blanks(
            {
                f"adjusting needs {adjust.LEAST_GROUPS} matches or rows, and five in this competition": unexplained
                & expected.isna(),
                "too few are expected, in so little time or in that position": unexplained & expected.notna(),
                "the noise in this sum is not known": fitted["adjusted"].notna() & fitted["low"].isna(),
            }
        )
        described = totals.reindex(
            columns=[*_DESCRIBED, "minutes", "possession", "possession_passes", "possession_time"]
        )
        table = described.join([plain, fitted]).assign(expected=expected)
        return table.assign(
            blank_because=(plain["blank_because"] + "; " + more).fillna(plain["blank_because"]).fillna(more)
        )


@dataclass(frozen=True)
class KpiFilter:
    """Which rows are compared. The fitted expectations do not depend on it. Empty means all."""

    competitions: tuple[str, ...] = ()
    seasons: tuple[str, ...] = ()
    positions: tuple[str, ...] = ()
    min_minutes: float = 0
    teams: tuple[str, ...] = ()

    def of(self, totals: pd.DataFrame) -> pd.DataFrame:
        for column, chosen in (
            ("competition", self.competitions),
            ("season", self.seasons),
            ("position", self.positions),
            ("team", self.teams),
        ):
            if chosen:
                totals = totals[totals[column].isin(chosen)]
        return totals[~(totals["minutes"] < self.min_minutes)] if self.min_minutes else totals


def usual_minimum(totals: pd.DataFrame, level: str) -> int:
    """Minutes: a third of the most played, so that a few lucky matches do not top a season's table."""
    third = int(totals["minutes"].fillna(0).max() / 3 // 10 * 10) if len(totals) else 0
    if level == "player":
        return min(third, _USUAL_MINUTES)
    return third if (totals["minutes"] >= third).mean() > 0.5 else 0  # or one club would be ranked alone


def sources(dataset: Dataset) -> list[str]:
    held = [name for name, has in (("events", Has.ALL_EVENTS), ("totals", Has.TOTALS)) if has in dataset.has]
    if not held:
        raise NeedsData(
            f"KPIs need all of a match's events, or tables of totals, and {dataset.name} has neither. "
            f"Add {SUPPLIED_BY[Has.ALL_EVENTS]}, or {SUPPLIED_BY[Has.TOTALS]}."
        )
    return held


def kpis(dataset: Dataset, settings: KpiSettings) -> Kpis:
    return _from_totals(dataset, settings, settings.columns) if settings.columns else _from_events(dataset, settings)


def percentiles(counted: Kpis, players: pd.DataFrame, row: int, normalisation: str) -> tuple[pd.DataFrame, int, str]:
    """A player's `value` and mid-rank `percentile` on each KPI within their position; that group's size, and its name.

    With events, positions are detailed ones, and a count's rate is shrunk for minutes before it is ranked.
    """
    position, everyone = players["position"].fillna(""), pd.Series(True, players.index)
    if not counted.settings.columns:
        position = peers.finest(players["id"].map(positions.groups(counted.dataset, players)), position, everyone)
    own = players[position == position[row]]
    tables = {kpi.label: counted.table(kpi, own) for kpi in counted.kpis}
    values = pd.DataFrame({label: table[normalisation] for label, table in tables.items()})
    # A rate's variance, as a share of its square, is the dispersion over the count.
    due = pd.DataFrame(
        {label: own["minutes"] * it["count"].sum() / own["minutes"].sum() for label, it in tables.items()}
    )
    noise = (
        values.mean() ** 2 * pd.Series({it.label: counted.spreads[it.key] for it in counted.kpis}, dtype=float) / due
    )
    shrinks = not counted.settings.columns and normalisation not in ("count", "per_opportunity")
    believed = (
        rates_of_players.shrunk(values, noise, position[own.index], everyone[own.index]).fillna(values)
        if shrinks
        else values
    )
    ranks = (100 * (believed.round(12).rank() - 0.5) / believed.count()).round()
    table = pd.DataFrame({"value": values.loc[row], "percentile": ranks.loc[row]})
    return table.rename_axis("kpi").reset_index(), len(own), position[row] or "player"


@stored()
def _from_events(dataset: Dataset, settings: KpiSettings) -> Kpis:
    cells = kpi_events.event_cells(dataset)["players" if settings.level == "player" else "teams"].read()
    if cells.empty:
        raise NeedsData(f"The events of {dataset.name} name no players. Add complete event files.")
    adjusted_for = sorted(key for key in settings.adjust_for if key == "opponent" or key in cells)
    unit = cells["team_id"] + cells["season"] + cells.get("player_id", "")
    # The match's share, not the cell's: a few minutes in one game state say little about who had the ball.
    in_match = cells.filter(regex="^(own|rival)_").groupby([unit, cells["match_id"]]).transform("sum")
    rows = cells[[*KPIS, "team_id", *_SEASON, *(key for key in (*adjusted_for, "position") if key in cells)]].assign(
        minutes=cells["clock_minutes"],
        possession=_possession(in_match, settings.possession, at_least=0.1),
        unit=unit,
        match=cells["match_id"],
        fold=cells["match_id"],
    )
    if "opponent" in adjusted_for:
        rows["opponent"] = cells["opponent_id"] + cells["season"]
    expected, spreads = _expected(dataset, rows, list(KPIS.values()))
    cells = cells.join(expected)
    totals = _summed(dataset, cells, settings)
    outcomes = {kpi.label: totals[kpi.key] for kpi in KPIS.values() if totals[kpi.key].notna().any()} | {
        "Goals": totals["own_goals"],
        "Goals against": totals["rival_goals"],
    }
    recorded = [kpi for kpi in KPIS.values() if cells[kpi.key].notna().any()]
    return Kpis(
        dataset, settings, recorded, cells, spreads, totals, pd.DataFrame(outcomes), kpi_events.scored_shots(dataset)
    )


def _from_totals(dataset: Dataset, settings: KpiSettings, chosen: ColumnsChosen) -> Kpis:
    rows, chosen_kpis, numbers = kpi_totals.rows_and_kpis(dataset, chosen)
    ignored = [key for key in ("opponent", "venue") if key not in settings.adjust_for]
    fitting = rows.drop(columns=ignored).assign(unit=rows["who"] + rows["season"], fold=rows["team_id"])
    if rows["team_id"].nunique() < adjust.LEAST_GROUPS:  # one club's matches, or its squad
        fitting["fold"] = rows["who"] + rows["match"]
    expected, spreads = _expected(dataset, fitting, chosen_kpis)
    totals = rows.join(expected)
    totals["label"] = _labels(totals, settings.level)
    return Kpis(dataset, settings, chosen_kpis, totals, spreads, totals, numbers, None)


@stored(version=2, job="Working out what to expect in each context")
def _expected(dataset: Dataset, rows: pd.DataFrame, chosen: list[Kpi]) -> tuple[pd.DataFrame, dict[str, float | None]]:
    circumstances = rows.filter([*ADJUSTMENTS, "position"]).assign(season=rows["competition"] + " " + rows["season"])
    usual = adjust.usual_possession(
        rows["possession"], rows["minutes"], rows["team_id"] + rows["season"], rows["match"]
    )
    possessions = rows[["possession"]] if usual is None else rows[["possession"]].assign(usual=usual)
    expected, spreads = {}, {}
    for kpi in chosen:
        count, shares = rows[kpi.key], possessions.apply(opportunity, kpi=kpi)
        own = adjust.expected_counts(count, rows["minutes"], shares, circumstances, rows["fold"])
        spread = rates.dispersion(count, own, rows["unit"], rows["match"])
        if np.isnan(spread):
            spread = adjust.dispersion_of_totals(count, own, rows["minutes"], rows.get("who", rows["unit"]))
        spread = np.fmax(spread, 1.0) if kpi.whole else spread  # a count is at least as noisy as a Poisson one
        expected[EXPECTED + kpi.key], spreads[kpi.key] = own, float(spread) if spread > 0 else None
        dataset.progress(len(expected) / len(chosen))
    return pd.DataFrame(expected), spreads


def _possession(sums: pd.DataFrame, measure: str, at_least: float = 0) -> pd.Series:
    """`at_least` is added to both sides, so that a last-minute substitute's few seconds still have a share."""
    own, rival = (sums[f"{side}_{'passes' if measure == 'passes' else 'ball_minutes'}"] for side in ("own", "rival"))
    return (own + at_least) / (own + rival + 2 * at_least)


def _summed(dataset: Dataset, cells: pd.DataFrame, settings: KpiSettings, split_by: str | None = None) -> pd.DataFrame:
    unit = [*_SEASON, *_UNITS[settings.level]]
    numbers = cells.select_dtypes("number")
    keys = [cells[key] for key in unit] + ([cells[split_by].rename("split")] if split_by else [])
    totals = numbers.groupby(keys).sum(skipna=False).reset_index()

    teams = names.teams(dataset)
    shares = {f"possession_{measure}": _possession(totals, measure) for measure in ("passes", "time")}
    totals = totals.assign(id=totals[unit[2]], team=totals["team_id"].map(teams), **shares)
    totals = totals.assign(name=totals["team"], possession=totals[f"possession_{settings.possession}"])
    if settings.level == "match":
        days = dataset.table("matches").set_index("match_id")["date"].dt.strftime("%Y-%m-%d")
        totals = totals.assign(
            match=totals["match_id"], opponent=totals["opponent_id"].map(teams), date=days[totals["match_id"]].array
        )
    if settings.level == "player":
        spent = (
            cells.groupby([*unit, "position"], as_index=False)["minutes"].sum().sort_values("minutes", kind="stable")
        )
        totals = totals.merge(spent.drop_duplicates(unit, keep="last").drop(columns="minutes"), how="left")
        totals["name"] = names.of_players(dataset, totals["player_id"])
    return totals.assign(label=_labels(totals, settings.level))


def _labels(totals: pd.DataFrame, level: str) -> pd.Series:
    """As short as tells the rows apart."""
    known = (
        totals.reindex(columns=["id", "name", "team", *_SEASON, "match", "opponent", "date", "split"])
        .astype("str")
        .fillna("")
    )
    label = known["name"]
    if level == "match" and "date" in totals:
        label += " (v " + known["opponent"] + (", " + known["date"]).str.rstrip(", ") + ")"
    elif level != "team":
        label += (" (" + known["team"] + ")").where((known["team"] != "") & (level == "player"), "") + (
            " " + known["match"]
        ).str.rstrip()
    if known["season"].nunique() > 1 and level != "match":
        label += " " + known["season"]
    for detail in ("season", "competition", "match", "id"):
        alike = known[detail].groupby([label, known["split"]]).transform("nunique") > 1
        label = label.mask(alike, label + ", " + known[detail])
    return label
