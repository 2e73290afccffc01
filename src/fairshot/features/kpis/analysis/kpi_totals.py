"""KPI rows from uploaded tables of totals, once it is known which column is which."""

import re

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError, NeedsData
from fairshot.ingest.sheets.totals import headings
from fairshot.methods.kpi import averages
from fairshot.methods.kpi.definitions import KPIS, Kpi
from fairshot.needs import Has
from fairshot.workspace.records import changes
from fairshot.workspace.records.changes import ColumnsChosen

LEVELS = ("team", "match", "player")
TEAMS_POSSESSION = "Team's possession"
OWN_COLUMN = "column:"  # in front of the key of a KPI that is not one of ours, which could be called anything
_ROW = ["who", "season", "competition", "match"]
_DESCRIBED = ["name", "team", "opponent", "venue", "position"]
_KNOWN = {kpi.label: kpi for kpi in KPIS.values()}
_MINUTES_IN = {"Minutes": 1, "Duration": 1, "90s": 90, "Matches": 90}
_COUNTS = {"Goals", "Goals against", "Points", *(label for label, kpi in _KNOWN.items() if kpi.whole)}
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
    both = numbers.filter(["Tackles", "Interceptions"])
    if both.shape[1] == 2 and both.apply(averages.has_fractions).nunique() == 1:  # not a total plus an average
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
    """From the headings, and from the numbers for which are averages."""
    numbers = wide(dataset, level)[1]
    filled = set(numbers.columns[numbers.notna().any()])
    standing_for = _standing_for(numbers)
    defensive = {standing_for[label]: kpi.defensive for label, kpi in _KNOWN.items() if label in standing_for}
    defensive |= _other_counts(numbers)
    # A player's matches are not ninety minutes each, and a gap or two is no reason to pass over real minutes.
    spelt = {name.capitalize() if name.capitalize() == "Duration" else name: name for name in filled}
    each = {
        spelt[name]: unit
        for name, unit in _MINUTES_IN.items()
        if name in spelt and (name, level) != ("Matches", "player")
    }
    times = list(each)
    minutes = next((name for name in times if numbers[name].count() >= 0.5 * numbers[times].count().max()), None)
    return ColumnsChosen(
        level,
        defensive=tuple(name for name in defensive if defensive[name]),
        attacking=tuple(name for name in defensive if not defensive[name]),
        minutes=minutes,
        minutes_each=each[minutes] if minutes else 1,
        possession=next((name for name in ("Possession", TEAMS_POSSESSION) if name in filled), None),
        outcome=next((name for name in _OUTCOMES if name in filled), None),
    )


def averaged(numbers: pd.DataFrame, chosen: ColumnsChosen) -> list[str]:
    """The columns that are per 90 or per match already. One whose heading says so always is."""
    if chosen.averages:
        told = {*chosen.defensive, *chosen.attacking}
    elif chosen.per_90 is not None:
        told = set(chosen.per_90)
    else:
        labels = {name: label for name in numbers if (label := _label(name, numbers))}
        xg = [name for name, label in labels.items() if label.startswith("xG")]
        counts = {name: label for name, label in labels.items() if label in _COUNTS}
        nineties = _minutes(numbers, chosen) / 90
        told = averages.of_table(numbers, counts, xg, nineties, chosen.level != "player")
        told -= {name for name, label in labels.items() if label in _MINUTES_IN} | {chosen.minutes, chosen.possession}
    return [name for name in numbers if name in told or averages.said_by(name)]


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
    names, minutes = [*chosen.defensive, *chosen.attacking], _minutes(numbers, chosen)
    per_90, timed = set(averaged(numbers, chosen)).intersection(names), bool(minutes.notna().any())
    if not timed and per_90 == set(names):
        minutes = minutes.fillna(90.0)
    possession = numbers[chosen.possession] if chosen.possession else pd.Series(float("nan"), rows.index)
    if not re.fullmatch(rf"(Possession|{TEAMS_POSSESSION})( \[.*\])?", chosen.possession or ""):
        possession = possession.mask(possession > 1, possession / 100)  # the reader has done so for the usual headings
    ours = {name: _KNOWN[label] for label, name in _standing_for(numbers).items() if label in _KNOWN}
    kpis, counts = [], {}
    for name in names:
        per_match = averages.is_per_match(name) and timed and "Matches" in numbers
        times = 1 if name not in per_90 else numbers["Matches"] if per_match else minutes / 90
        whole = (
            (numbers[name].dropna() % 1 == 0).all()
            if name not in per_90
            else timed and _label(name, numbers) in _COUNTS
        )
        key, label = (ours[name].key, ours[name].label) if name in ours else (f"{OWN_COLUMN}{name}", name)
        kpis.append(Kpi(key, label, name in chosen.defensive, whole=bool(whole)))
        counts[key] = numbers[name] * times
    return rows.assign(id=rows["who"], possession=possession, minutes=minutes).join(pd.DataFrame(counts)), kpis, numbers


def _minutes(numbers: pd.DataFrame, chosen: ColumnsChosen) -> pd.Series:
    if chosen.minutes:
        return numbers[chosen.minutes] * chosen.minutes_each
    return pd.Series(90.0 if chosen.level == "match" else float("nan"), numbers.index)


def _label(heading: str, numbers: pd.DataFrame) -> str | None:
    """What a column counts, whether as a total or as an average.

    Wyscout heads three columns "Shots / on target", of which the first has all shots. FBref's "Sh" can be blocks of
    shots too, but not beside goals or shots on target.
    """
    plain = re.sub(r" / .*|, column \d+$|\.1$| \[.*\]$", "", averages.without_rate(heading)).strip()
    if "padj" in heading.casefold() or "%" in heading:
        return None
    if plain.casefold() == "sh" and {"Goals", "SoT"} & set(numbers):
        return "Shots"
    return plain if plain in _KNOWN else headings.label_of(plain)


def _standing_for(numbers: pd.DataFrame) -> dict[str, str]:
    """Label -> the column for it: the one of that name, or else a total before an average, which is rounded."""
    usable = [name for name in numbers if not name.endswith("]")]  # files disagree on those
    best_last = sorted(usable, key=lambda name: (name in _KNOWN, not averages.said_by(name), -len(name)))
    return {label: name for name in best_last if (label := _label(name, numbers))}


def _other_counts(numbers: pd.DataFrame) -> dict[str, bool]:
    """Wyscout's counts that are no KPI of ours -> whether they are defensive. A total goes before its average.

    With fractions and no "per 90", a column may be a share that has lost its % sign.
    """
    usable = [
        name
        for name in numbers
        if (numbers[name] > 0).any() and (averages.said_by(name) or not averages.has_fractions(numbers[name]))
    ]
    columns = {
        averages.without_rate(name).strip(" _"): name for name in sorted(usable, key=averages.said_by, reverse=True)
    }
    return {columns[count]: defensive for count, defensive in sorted(headings.wyscout_counts(columns).items())}


def _check(numbers: pd.DataFrame, chosen: ColumnsChosen) -> None:
    if missing := sorted(chosen.columns - set(numbers)):
        raise FairshotError(f"There is no column {missing[0]}. The tables have: {', '.join(numbers)}.")
    if not chosen.defensive and not chosen.attacking:
        raise NeedsData(f"No column has been chosen as a count. The tables have: {', '.join(numbers)}.")
    if both := set(chosen.defensive) & set(chosen.attacking):
        raise FairshotError(f"{min(both)} cannot be both a defensive and an attacking count.")
