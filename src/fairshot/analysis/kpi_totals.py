"""KPI rows from uploaded tables of totals, once it is known which column is which."""

import re

import pandas as pd

from fairshot.analysis.dataset import Dataset
from fairshot.errors import FairshotError, NeedsData
from fairshot.kpi.definitions import KPIS, Kpi
from fairshot.tables import Has
from fairshot.workspace import changes
from fairshot.workspace.changes import ColumnsChosen

LEVELS = ("team", "match", "player")
TEAMS_POSSESSION = "Team's possession"
OWN_COLUMN = "column:"  # in front of the key of a KPI that is not one of ours, which could be called anything
_ROW = ["who", "season", "competition", "match"]
_DESCRIBED = ["name", "team", "opponent", "venue", "position"]
_KNOWN = {kpi.label: kpi for kpi in KPIS.values()}
_MINUTES_IN = {"Minutes": 1, "90s": 90, "Matches": 90}
_OUTCOMES = ("xG against", "Goals against", "Points", "xG", "Goals")


def levels(dataset: Dataset) -> list[str]:
    """Those with counts that we recognise come first."""
    dataset.require(Has.TOTALS)
    totals = dataset.table("totals")
    present = set(totals["level"].unique())
    counted = set(totals.loc[totals["column"].isin(_KNOWN), "level"].unique())
    return sorted((level for level in LEVELS if level in present), key=lambda level: level not in counted)


def wide(dataset: Dataset, level: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What each row is, and its numbers."""
    if level not in (held := levels(dataset)):
        raise NeedsData(f"{dataset.name} has tables by {' and by '.join(held)}, and none by {level}.")
    totals = dataset.table("totals")
    long = totals[totals["level"] == level]
    row = long.groupby(_ROW).ngroup()
    rows = long[[*_ROW, *_DESCRIBED]].groupby(row).first()
    numbers = (
        long.assign(row=row).pivot(index="row", columns="column", values="value").rename_axis(index=None, columns=None)
    )
    if {"Tackles", "Interceptions"} <= set(numbers):
        added = numbers["Tackles"] + numbers["Interceptions"]
        label = KPIS["tackles_plus_interceptions"].label
        numbers[label] = numbers[label].fillna(added) if label in numbers else added
    if "Possession against" in numbers:
        own = 1 - numbers.pop("Possession against")
        numbers["Possession"] = numbers["Possession"].fillna(own) if "Possession" in numbers else own
    rows["team_id"] = rows["who"].str.replace(r"/.*", "", regex=True) if level == "player" else rows["who"]
    if level == "player":
        teams = totals[(totals["level"] == "team") & (totals["column"] == "Possession")]
        shares = teams.drop_duplicates(["who", "season"], keep=False).set_index(["who", "season"])["value"]
        if len(shares):
            numbers[TEAMS_POSSESSION] = rows.join(shares, on=["team_id", "season"])["value"]
        rows["team_id"] = rows["team_id"].mask(rows["team_id"] == "", rows["who"])
    return rows, numbers


def proposed(dataset: Dataset, level: str) -> ColumnsChosen:
    """From the headings alone."""
    numbers = wide(dataset, level)[1]
    filled = set(numbers.columns[numbers.notna().any()])
    known = [kpi for label, kpi in _KNOWN.items() if label in numbers]
    # A player's matches are not ninety minutes each, and a gap or two is no reason to pass over real minutes.
    times = [name for name in _MINUTES_IN if name in filled and (name, level) != ("Matches", "player")]
    minutes = next((name for name in times if numbers[name].count() >= 0.5 * numbers[times].count().max()), None)
    events = numbers[[kpi.label for kpi in known if kpi.whole]].melt()["value"].dropna()
    return ColumnsChosen(
        level,
        defensive=tuple(kpi.label for kpi in known if kpi.defensive),
        attacking=tuple(kpi.label for kpi in known if not kpi.defensive),
        minutes=minutes,
        minutes_each=_MINUTES_IN[minutes] if minutes else 1,
        possession=next((name for name in ("Possession", TEAMS_POSSESSION) if name in filled), None),
        outcome=next((name for name in _OUTCOMES if name in filled), None),
        averages=bool((events % 1 != 0).mean() > 0.5),
    )


def confirmed(dataset: Dataset, level: str) -> ColumnsChosen | None:
    """The analyst's latest choice, while the tables still have its columns."""
    chosen = [change for change in dataset.changes if isinstance(change, ColumnsChosen) and change.level == level]
    return chosen[-1] if chosen and chosen[-1].columns <= set(wide(dataset, level)[1]) else None


def confirm(dataset: Dataset, chosen: ColumnsChosen) -> None:
    _check(wide(dataset, chosen.level)[1], chosen)
    changes.record(dataset.workspace, dataset.id, chosen)


def rows_and_kpis(dataset: Dataset, chosen: ColumnsChosen) -> tuple[pd.DataFrame, list[Kpi], pd.DataFrame]:
    """The rows with `minutes`, `possession` and a column per KPI; the KPIs; and every column, as possible outcomes."""
    rows, numbers = wide(dataset, chosen.level)
    _check(numbers, chosen)
    kpis = [_kpi(name, numbers[name], name in chosen.defensive) for name in (*chosen.defensive, *chosen.attacking)]
    nothing = pd.Series(float("nan"), rows.index)
    minutes = numbers[chosen.minutes] * chosen.minutes_each if chosen.minutes else nothing
    possession = numbers[chosen.possession] if chosen.possession else nothing
    if not re.fullmatch(rf"(Possession|{TEAMS_POSSESSION})( \[.*\])?", chosen.possession or ""):
        possession = possession.mask(possession > 1, possession / 100)  # the reader has done so for the usual headings
    rows = rows.assign(
        id=rows["who"],
        possession=possession,
        minutes=90.0 if chosen.level == "match" and not chosen.minutes else minutes,
    )
    counts = pd.DataFrame({kpi.key: numbers[kpi.label] for kpi in kpis})
    if chosen.averages:
        rows["minutes"] = rows["minutes"] if chosen.minutes else 90.0
        counts = counts.mul(rows["minutes"] / 90, axis=0)
    return rows.join(counts), kpis, numbers


def _kpi(column: str, values: pd.Series, defensive: bool) -> Kpi:
    key = _KNOWN[column].key if column in _KNOWN else f"{OWN_COLUMN}{column}"
    return Kpi(key, column, defensive, whole=bool((values.dropna() % 1 == 0).all()))


def _check(numbers: pd.DataFrame, chosen: ColumnsChosen) -> None:
    if missing := sorted(chosen.columns - set(numbers)):
        raise FairshotError(f"There is no column {missing[0]}. The tables have: {', '.join(numbers)}.")
    if not chosen.defensive and not chosen.attacking:
        raise NeedsData(f"No column has been chosen as a count. The tables have: {', '.join(numbers)}.")
    if both := set(chosen.defensive) & set(chosen.attacking):
        raise FairshotError(f"{min(both)} cannot be both a defensive and an attacking count.")
