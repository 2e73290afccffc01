"""Whose shots a provider's table holds, and in which matches, from whichever columns it has kept."""

import html
import re

import pandas as pd

from fairshot import tables
from fairshot.ingest.assembly import labels
from fairshot.ingest.exports import columns
from fairshot.ingest.sheets import cells
from fairshot.spelling import name_key
from fairshot.stats.folds import digest

_SIDES = {"h": "1", "home": "1", "a": "0", "away": "0"}
_NAMING_SHOTS = 3  # few, so that a download at half time and one at full time are one match
_MOST_MEETINGS, _LEAST_SHOTS_A_MEETING = 4, 5


def with_ids(rows: pd.DataFrame, provider: str, path: str) -> pd.DataFrame:
    """The provider's own ids where the table has them, and otherwise ids made from what its rows say."""
    names = ("team", "opponent", "home", "away", "player", "passer")
    rows = rows.assign(**{it: rows[it].map(html.unescape, na_action="ignore").astype("str") for it in names})
    rows = _with_sides(rows.assign(**described(rows, path)))
    by_side = rows["team"].isna() & rows["team_id"].isna() & rows["at_home"].notna()
    side = rows["at_home"].map({1: "Home", 0: "Away"}).astype("str")
    rows["team"] = (
        rows["team"].mask(by_side, side).mask(~by_side & rows["team"].isna() & rows["team_id"].isna(), tables.NO_TEAM)
    )
    team = columns.identifiers(rows["team_id"]).fillna(rows["team"].str.casefold())
    ids_by_name = team.groupby(rows["team"].str.casefold()).first()
    opponent = rows["opponent"].str.casefold()
    opponent = opponent.map(ids_by_name).astype("str").fillna(opponent)
    match = _matches(rows, team, opponent)
    if by_side.any():
        _refuse_mixed_matches(rows, match)
        rows["opponent"] = rows["opponent"].mask(by_side, side.map({"Home": "Away", "Away": "Home"}))
        # One match's home side is not another's.
        team, opponent = (
            team.mask(by_side, match + " " + team),
            opponent.mask(by_side, match + " " + rows["opponent"].str.casefold()),
        )
    opponent = _opponents(rows, match, team, opponent)
    first = rows["at_home"].fillna((~(opponent < team)).astype(float)) == 1
    name = rows["player"].map(name_key, na_action="ignore").astype("str")
    player = columns.identifiers(rows["player_id"]).fillna(name.where(by_side, team + "/" + name))
    ids = {
        "match_id": match,
        "team_id": team,
        "opponent_id": opponent,
        "home_id": team.where(first, opponent),
        "away_id": opponent.where(first, team),
        "player_id": player,
        "shot_id": _shot_ids(rows.assign(match=match, team=team, player=player)),
    }
    return rows.assign(
        **{column: f"{provider}:" + own for column, own in ids.items()},
        **{
            it: cells.whole_numbers(rows[it], most=99).where(rows["at_home"].notna())
            for it in ("home_score", "away_score")
        },
        home_known=rows["at_home"].notna(),
    )


def described(table: pd.DataFrame, path: str) -> dict[str, pd.Series]:
    """`date`, `competition` and `season`. soccerdata dates a match in its label, and writes 2024/25 as 2425."""
    seasons = cells.ids(table["season"]).map(_season, na_action="ignore").astype("str")
    leagues = table["competition"].str.replace(r"^(ENG|ESP|FRA|GER|ITA)-", "", regex=True)
    named = {"competition": (leagues, labels.competition_from), "season": (seasons, labels.season_from)}
    return {
        "date": cells.days(table["date"].fillna(table["label"].str.extract(r"^(\d{4}-\d\d-\d\d) ", expand=False))),
        **{
            fact: stated if stated.count() else pd.Series(from_name(path), table.index, dtype="str")
            for fact, (stated, from_name) in named.items()
        },
    }


def at_home(table: pd.DataFrame) -> pd.Series:
    """1, 0 or missing: by a column of sides, the home team's name, or a label such as "2024-08-16 Fulham-Everton"."""
    stated = columns.flags(cells.known_words(table["side"], _SIDES).fillna(table["side"]))
    team = table["team"].str.casefold()
    by_name = pd.Series(index=table.index, dtype=float).case_when(
        [(team == table[column].str.casefold(), side) for column, side in (("home", 1.0), ("away", 0.0))]
    )
    fixture = table["label"].str.extract(r"^\d{4}-\d\d-\d\d (.*)", expand=False).str.casefold()
    by_label = [
        1.0 if label.startswith(f"{name}-") else 0.0 if label.endswith(f"-{name}") else None
        for label, name in zip(fixture.fillna(""), team.fillna(""), strict=True)
    ]
    return stated.fillna(by_name).fillna(pd.Series(by_label, table.index, dtype=float))


def _season(cell: str) -> str:
    years = re.sub(r"^(?!19|20)(\d\d)(\d\d)$", r"\1-\2", cell).replace("/", "-")
    return labels.season_from(years) or cell


def _with_sides(rows: pd.DataFrame) -> pd.DataFrame:
    side = at_home(rows)
    home, away = rows["home"].where(side.notna()), rows["away"].where(side.notna())
    return rows.assign(
        at_home=side,
        team=rows["team"].fillna(home.where(side == 1, away)),
        opponent=rows["opponent"].fillna(away.where(side == 1, home)),
    )


def _matches(rows: pd.DataFrame, team: pd.Series, opponent: pd.Series) -> pd.Series:
    """Without an id, a match is its label, its day and its teams. Without a day, its first shots name it."""
    if rows["match"].count():
        return columns.identifiers(cells.filled(rows["match"]))
    occasion = rows["date"].dt.strftime("%Y-%m-%d").fillna("") + " " + rows["label"].str.casefold().fillna("")
    pair = team.where(team < opponent, opponent) + " v " + opponent.where(team < opponent, team)
    together = team.groupby(occasion).transform(lambda own: " v ".join(sorted(set(own))) if own.nunique() < 3 else None)
    name = (occasion.str.strip() + " " + pair.fillna(together.astype("str")).fillna(team)).str.strip()
    meeting = rows["season"].fillna("") + " " + _meetings(rows, team, opponent).astype("str")
    places = meeting + rows["x"].round(2).astype("str").fillna("") + " " + rows["y"].round(2).astype("str").fillna("")
    in_order = rows.sort_values(["minute", "x", "y"]).index
    stamp = places[in_order].groupby([name, meeting]).transform(lambda own: digest(repr(list(own[:_NAMING_SHOTS])))[:6])
    return name.where(rows["date"].notna(), name + " " + stamp)


def _meetings(rows: pd.DataFrame, team: pd.Series, opponent: pd.Series) -> pd.Series:
    """A season's shots, in the order that they were taken, meet an opponent again where the clock goes back."""
    sides, clock = [team, opponent.fillna("")], 1000 * rows["period"].fillna(0) + rows["minute"]
    nth = (clock.groupby(sides).diff() < 0).groupby(sides).cumsum()
    in_order = nth.max() < _MOST_MEETINGS and len(rows) >= _LEAST_SHOTS_A_MEETING * rows.groupby([*sides, nth]).ngroups
    return nth * (in_order and opponent.groupby(team).nunique().max() > 1)


def _refuse_mixed_matches(rows: pd.DataFrame, match: pd.Series) -> None:
    shots = rows[~rows["own_goal"]]
    both = shots["at_home"].groupby([match, shots["player"], shots["player_id"].fillna("")]).transform("nunique") > 1
    why = "who shoots for both sides. If the file holds several matches, add a match_id column."
    cells.refuse(shots["player"], both, why)


def _opponents(rows: pd.DataFrame, match: pd.Series, team: pd.Series, stated: pd.Series) -> pd.Series:
    teams = team.groupby(match)
    third = (~pd.concat([match, team], axis=1).duplicated()).groupby(match).cumsum() > 2
    cells.refuse(rows["team"].fillna(team).rename("the team"), third, "the third in its match. Correct the row.")
    other = teams.transform("min").where(team == teams.transform("max"), teams.transform("max"))
    return other.where(other != team).fillna(stated)


def _content(rows: pd.DataFrame) -> pd.Series:
    said = rows[["minute", "x", "y", "goal"]].round(2).astype("str").fillna("")
    return rows["player"].fillna("").map(name_key).astype("str").str.cat(said, sep="|")


def _shot_ids(rows: pd.DataFrame) -> pd.Series:
    """A column called id that different shots share is someone else's, such as the player's."""
    given, content = columns.identifiers(rows["shot_id"]), rows["match"] + rows["team"] + _content(rows)
    made = (content + content.groupby(content).cumcount().astype("str")).map(digest)
    return made if (content.groupby(given).nunique() > 1).any() else given.fillna(made)
