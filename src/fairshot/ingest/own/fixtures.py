"""Which match each row of a sheet belongs to."""

import pandas as pd

from fairshot.spelling import name_key
from fairshot.stats.folds import digest

_FACTS = ["date", "competition", "season"]


def with_matches(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds `match_id`, `fingerprint` and `unnamed`, and fills in `opponent_id` where a match has just two teams.

    `rows` has `provider`, `match`, `date`, `competition`, `season`, `team_id` and `opponent_id`. A label such as
    "1" or "Rovers" comes round again, so a match is its label together with its date, its season and its teams.
    """
    label = rows["match"].map(name_key, na_action="ignore").astype("str")
    for fact in _FACTS:  # often typed in a match's first row only
        alike = rows[fact].groupby(label)
        rows[fact] = rows[fact].fillna(alike.transform("first").where(alike.transform("nunique") == 1))
    facts = pd.concat(
        [rows["provider"], label, rows["date"].dt.strftime("%Y-%m-%d"), rows[["competition", "season"]]], axis=1
    )
    occasion = _joined(facts.astype("str").fillna(""))
    pair = pd.Series(map(_pair, rows["team_id"], rows["opponent_id"]), rows.index, dtype="str")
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


def _pair(team: str, opponent: str | float) -> str:
    return "\n".join(sorted({team, opponent} if isinstance(opponent, str) else {team}))


def _joined(columns: pd.DataFrame) -> pd.Series:
    return columns.iloc[:, 0].str.cat(columns.iloc[:, 1:], sep="|")
