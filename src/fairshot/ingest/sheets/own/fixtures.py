"""Which match each row of a sheet belongs to."""

import difflib
import itertools
import re
from collections import Counter

import pandas as pd

from fairshot.ingest.sheets import cells
from fairshot.spelling import name_key
from fairshot.stats.folds import digest

_MARKS = r"\d+|\b\w\b|\bi+\b"
_FACTS = ["date", "competition", "season"]


def with_matches(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds `match_id`, `fingerprint` and `unnamed`, and fills in `opponent_id` where a match has just two teams.

    `rows` has `provider`, `match`, `date`, `competition`, `season`, `team_id` and `opponent_id`. A label such as
    "1" or "Rovers" comes round again, so a match is its label together with its date, its season and its teams.
    """
    label = rows["match"].map(name_key, na_action="ignore").astype("str")
    for fact in (
        fact for fact in _FACTS if 0 < rows[fact].count() < len(rows)
    ):  # often typed in a match's first row only
        alike = rows[fact].groupby(label)
        rows[fact] = rows[fact].fillna(alike.transform("first").where(alike.transform("nunique") == 1))
    facts = pd.concat(
        [rows["provider"], label, rows["date"].dt.strftime("%Y-%m-%d"), rows[["competition", "season"]]], axis=1
    )
    occasion = _joined(facts.astype("str").fillna(""))
    pair = pd.Series(map(_pair, rows["team_id"], rows["opponent_id"]), rows.index, dtype="str")
    _refuse_misspelt_teams(rows, occasion[label.notna() | rows["date"].notna()], pair)
    pair = _completed(pair, occasion)
    everyone = pair.groupby(occasion).transform(
        lambda pairs: "\n".join(sorted({team for two in set(pairs) for team in two.split("\n")}))
    )
    teams = everyone.where(everyone.str.count("\n") <= 1, pair)
    first, _, second = (part for _, part in teams.str.partition("\n").items())
    rows["opponent_id"] = second.where(rows["team_id"] == first, first).replace("", None).astype("str")

    unnamed = label.isna() & rows["date"].isna()
    content = _joined(rows[["team_id", "x", "y", "minute"]].round(2).astype("str").fillna(""))
    key = occasion + teams
    key += content.groupby(key).transform(lambda own: digest(repr(sorted(own)))).where(unnamed, "")
    stamp = key.map({own: digest(own)[:6] for own in key.unique()})
    sides = teams.str.replace(r"(?m)^[a-z]+:", "", regex=True).str.replace("\n", " v ")
    name = (
        rows["match"]
        .groupby(key)
        .transform("min")
        .fillna(rows["date"].dt.strftime("%Y-%m-%d") + " " + sides)
        .fillna(sides)
    )
    fingerprint = rows["provider"] + ":" + name.map(name_key) + " " + stamp
    shared = key.groupby(name).transform("nunique") > 1
    return rows.assign(
        match_id=(rows["provider"] + ":" + name).mask(unnamed | shared, fingerprint),
        fingerprint=fingerprint,
        unnamed=unnamed,
    )


def _completed(pair: pd.Series, occasion: pd.Series) -> pd.Series:
    """A team's rows without an opponent join its one match on that occasion."""
    played: dict[tuple[str, str], set[str]] = {}
    for when, two in set(zip(occasion, pair, strict=True)):
        for team in two.split("\n") if "\n" in two else ():
            played.setdefault((when, team), set()).add(two)
    only = {key: min(pairs) for key, pairs in played.items() if len(pairs) == 1}
    return pd.Series(map(only.get, zip(occasion, pair, strict=True), pair), pair.index, dtype="str")


def _refuse_misspelt_teams(rows: pd.DataFrame, occasion: pd.Series, pair: pd.Series) -> None:
    """A slip in a team's name would split its match in two, which merging the names could not mend."""
    seen: dict[str, Counter[str]] = {}
    for when, two in zip(occasion, pair[occasion.index], strict=True):
        seen.setdefault(when, Counter()).update(two.split("\n"))
    met = set(pair)
    for when, teams in ((when, teams) for when, teams in seen.items() if len(teams) == 3):
        for (usual, _), (rare, _) in itertools.combinations(teams.most_common(), 2):
            if _pair(usual, rare) not in met and _one_slip_apart(usual, rare):
                for side in ("team", "opponent"):
                    wrong = (rows[f"{side}_id"] == rare) & (occasion.reindex(rows.index) == when)
                    why = "which other rows of that match spell differently. Correct it, or number the matches."
                    cells.refuse(rows[side].rename(f"the {side}"), wrong, why)


def _one_slip_apart(one: str, other: str) -> bool:
    """Reds A and Reds B, or U14 and U15, are two teams."""
    one, other = (team.partition(":")[2] for team in (one, other))
    same_marks = re.findall(_MARKS, one) == re.findall(_MARKS, other)
    return same_marks and difflib.SequenceMatcher(None, one, other).ratio() >= 0.8 and abs(len(one) - len(other)) < 2


def _pair(team: str, opponent: str | float) -> str:
    return "\n".join(sorted({team, opponent} if isinstance(opponent, str) else {team}))


def _joined(columns: pd.DataFrame) -> pd.Series:
    return columns.iloc[:, 0].str.cat(columns.iloc[:, 1:], sep="|")
