"""football-data.co.uk's results and fixtures, with the bookmakers' odds on a home win, a draw and an away win."""

from datetime import date

import pandas as pd

from fairshot import tables
from fairshot.errors import BadFile
from fairshot.ingest.assembly import labels
from fairshot.ingest.exports import columns
from fairshot.ingest.providers import seasons
from fairshot.ingest.reading import Reading, from_columns
from fairshot.ingest.sheets import cells, delimited
from fairshot.spelling import name_key

FORMAT = "football-data.co.uk results"
_DIVISIONS = {
    **{"E0": "Premier League", "E1": "Championship", "E2": "League One", "E3": "League Two", "EC": "National League"},
    **{"SC0": "Scottish Premiership", "SC1": "Scottish Championship"},
    **{"SC2": "Scottish League One", "SC3": "Scottish League Two"},
    **{"D1": "Bundesliga", "D2": "2. Bundesliga", "I1": "Serie A", "I2": "Serie B", "F1": "Ligue 1", "F2": "Ligue 2"},
    **{"SP1": "La Liga", "SP2": "Segunda División", "N1": "Eredivisie", "B1": "Belgian Pro League"},
    **{"P1": "Primeira Liga", "T1": "Süper Lig", "G1": "Greek Super League"},
}
_EARLY_IN_2020 = ("SC0", "B1")  # these began 2020/21 while others were still finishing 2019/20
# Its prefixes. A C after one marks the closing odds.
_BOOKMAKERS = {
    **{"B365": "Bet365", "PS": "Pinnacle", "P": "Pinnacle", "BW": "Bwin", "IW": "Interwetten", "LB": "Ladbrokes"},
    **{"WH": "William Hill", "VC": "BetVictor", "BV": "BetVictor", "SJ": "Stan James", "GB": "Gamebookers"},
    **{"SB": "Sportingbet", "BS": "Blue Square", "BF": "Betfair", "BFE": "Betfair Exchange", "1XB": "1xBet"},
    **{"Avg": "Average", "BbAv": "Average", "Max": "Best", "BbMx": "Best"},
}
_RESULTS = {"home": "H", "draw": "D", "away": "A"}
_HEADINGS = {
    **{name: name for name in ("div", "country", "league", "season", "date")},
    **{"home": "HomeTeam Home HT", "away": "AwayTeam Away AT", "home_score": "FTHG HG", "away_score": "FTAG AG"},
    **{odds: odds for it in _BOOKMAKERS for when in ("", "C") for odds in (f"{it}{when}{end}" for end in "HDA")},
}
_TELLING = ({"fthg", "ftag"}, {"hg", "ag", "res"}, {"div", "hometeam"}, {"b365h", "b365a"}, {"avgh", "avga"})


def read(text: str, path: str) -> Reading | None:
    if delimited.find_header(text, lambda keys: not keys & {"x", "y"} and any(map(keys.issuperset, _TELLING))) is None:
        return None
    if (table := columns.named_table(text, _HEADINGS, ("date", "home", "away"))) is None:
        if columns.shows(text, r"\bFTHG\b") and columns.shows(text, r"\bDiv\b"):
            raise BadFile("looks like football-data.co.uk's results, but lacks one of Date, HomeTeam and AwayTeam.")
        return None
    table = table[table["home"].notna() | table["away"].notna()]
    delimited.require(table, (), "a file of results")
    names = {side: cells.filled(table[side]) for side in ("home", "away")}
    home, away = (name.map(name_key) for name in names.values())
    day, division = cells.days(cells.filled(table["date"]), day_first=True), table["div"].str.upper()
    scores = {it: cells.whole_numbers(table[it], most=99) for it in ("home_score", "away_score")}
    for name, score in scores.items():
        other = table[list(scores)].notna().any(axis=1)
        cells.refuse(table[name], score.isna() & other, "but the other side has a score. Correct the row.")
    league = (table["country"] + " " + table["league"]).fillna(table["league"])
    competition = division.map(_DIVISIONS).astype("str").fillna(league).fillna(division)
    season = cells.ids(table["season"]).map(
        lambda it: labels.season_from(it.replace("/", "-")) or it, na_action="ignore"
    )
    by_day = pd.Series(map(_season, day.dt.date, division), table.index, dtype="str").where(table["country"].isna())
    matches = pd.DataFrame(
        {
            "match_id": f"{tables.RESULTS_ALONE}:" + day.dt.strftime("%Y-%m-%d") + " " + home + " v " + away,
            "provider": tables.RESULTS_ALONE,
            "competition": competition if competition.count() else labels.competition_from(path),
            "season": season.astype("str").fillna(by_day),
            "date": day,
            "home_id": f"{tables.RESULTS_ALONE}:" + home,
            "away_id": f"{tables.RESULTS_ALONE}:" + away,
            **scores,
        }
    )
    differs = matches.drop_duplicates(["match_id", *scores]).dropna(subset="home_score").duplicated("match_id")
    cells.refuse(table["home"], differs, "whose match of that day is listed above with another score. Remove one.")
    teams = pd.concat(pd.DataFrame({"team_id": matches[f"{side}_id"], "name": name}) for side, name in names.items())
    by_name = {
        "matches": matches.dropna(subset="home_score").drop_duplicates("match_id"),
        "fixtures": matches[matches["home_score"].isna()].drop_duplicates("match_id"),
        "teams": teams.drop_duplicates(),
        "odds": _odds(table, matches["match_id"]),
    }
    return Reading(FORMAT, {name: from_columns(name, rows) for name, rows in by_name.items()})


def _season(day: date, division: str) -> str:
    early = division in _EARLY_IN_2020 and (day.year, day.month) == (2020, 8)
    return labels.season_starting(2020) if early else seasons.european_season(day)


def _odds(table: pd.DataFrame, match_id: pd.Series) -> pd.DataFrame:
    """Decimal odds are numbers above 1. An offer with anything else in it is left out."""
    offers = [
        pd.DataFrame(
            {
                result: pd.to_numeric(table[f"{prefix}{when}{end}"].str.replace(",", "."), errors="coerce")
                for result, end in _RESULTS.items()
            },
            dtype=float,
        ).assign(match_id=match_id, bookmaker=bookmaker, closing=bool(when))
        for prefix, bookmaker in _BOOKMAKERS.items()
        for when in ("", "C")
        if prefix == "B365" or columns.has(table, f"{prefix}{when}H")
    ]
    odds = pd.concat(offers, ignore_index=True)
    return odds[(odds[list(_RESULTS)].gt(1) & odds[list(_RESULTS)].lt(float("inf"))).all(axis=1)]
