"""What files bring beside matches with their play: results, fixtures, odds, tagged events and players' profiles."""

from collections.abc import Mapping

import pandas as pd

from fairshot import tables

Tables = Mapping[str, pd.DataFrame]
_PAIRING = ["competition", "season", "home_id", "away_id"]


def edition_labels(editions: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """Match -> competition and season, where one file numbers a match's edition and another names it."""
    named = editions.dropna(subset="competition").drop_duplicates("edition")[["edition", "competition", "season"]]
    rows = editions[["match_id", "edition"]].dropna().merge(named)
    return {row.match_id: (row.competition, row.season) for row in rows.itertuples()}


def joined(read: Tables, canonical: Tables, to_come: pd.DataFrame, copies: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`read` comes best file first. The matches that are only a score sheet move from `matches` to `results`."""
    matches = canonical["matches"]
    alone = matches["provider"] == tables.RESULTS_ALONE
    final_ids = copies.drop_duplicates("read_as").set_index("read_as")["match_id"]
    odds = read["odds"].drop_duplicates(["match_id", "bookmaker", "closing"])
    to_play = read["teams"][read["teams"]["team_id"].isin([*to_come["home_id"], *to_come["away_id"]])]
    tagged, people = read["tagged_events"], ["who", "player_id", "season"]
    extras = {
        "matches": matches[~alone],
        "results": matches[alone],
        "unplayed": to_come,
        "teams": pd.concat([canonical["teams"], to_play]).drop_duplicates("team_id"),
        "odds": odds.assign(match_id=odds["match_id"].map(final_ids).astype("str").fillna(odds["match_id"])),
        "tagged_events": tagged[tagged["source"] == tagged.groupby("timeline")["source"].transform("first")],
        "profiles": read["profiles"].groupby(people, dropna=False, as_index=False).first(),
    }
    order = {"odds": ["match_id", "bookmaker", "closing"], "tagged_events": ["timeline", "start_s"], "profiles": people}
    order["teams"] = ["team_id"]
    return {
        name: table.sort_values(order.get(name, "match_id"), kind="stable", ignore_index=True)[
            tables.SCHEMAS[name].names
        ]
        for name, table in extras.items()
    }


def unplayed(read: Tables) -> pd.DataFrame:
    """A fixture is over once its pairing has a result on that day or, having been postponed, later."""
    fixtures, played = read["fixtures"], read["matches"]
    listed = fixtures[fixtures["provider"] == tables.RESULTS_ALONE].drop_duplicates("match_id")
    if listed.empty:
        return listed
    last = listed[_PAIRING].join(played.groupby(_PAIRING, dropna=False)["date"].max(), on=_PAIRING)["date"]
    return listed[~(last >= listed["date"]) & ~listed["match_id"].isin(played["match_id"])]
