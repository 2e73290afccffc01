"""Several providers' tables as one league's: each match once, and one id for each club and player."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from fairshot import tables
from fairshot.ingest.assembly import identities, twins
from fairshot.ingest.assembly.merges import with_merges

_ONCE = ("matches", "appearances", "line_ups", "shots", "freeze_frames", "own_goals")
_SEASON = ["competition", "season"]
_KEYS = {"season": ["provider", *_SEASON], "competition": ["provider", "competition"]}  # in this order


@dataclass(frozen=True)
class Linked:
    tables: dict[str, pd.DataFrame]
    twins: dict[str, str]  # each match that another provider covers better -> that provider's id for it
    links: pd.DataFrame


def linked(
    data: Mapping[str, pd.DataFrame],
    providers: Sequence[str],
    answers: identities.Answers,
    labelled: Collection[str],
) -> Linked:
    """`providers` is in the order in which their ids are preferred. `labelled` matches keep the analyst's season."""
    if data["matches"]["provider"].nunique() + (data["totals"]["level"] == "player").any() < 2:
        return Linked(dict(data), {}, identities.as_table([]))
    pairs = twins.twins(data["matches"], data["shots"], data["teams"])
    links = identities.links(data, pairs, providers, answers)
    final = identities.final_ids(links)
    joined = dict(data) | {"matches": _on_one_calendar(data["matches"], pairs, labelled)}
    for name, ids in (("player_seasons", "player_id"), ("unplayed", "match_id")):
        joined[name] = _relabelled(data[name], data[name][ids].astype("str"), data["matches"], joined["matches"])
    for name in _ONCE:
        joined[name] = joined[name][~joined[name]["match_id"].isin(pairs["match_id_other"])]
    for name in (*_ONCE, "player_seasons", "unplayed"):
        joined[name] = with_merges(joined[name], final)
    joined["players"] = data["players"][~data["players"]["player_id"].isin(list(final))]
    return Linked(joined, dict(zip(pairs["match_id_other"], pairs["match_id"], strict=True)), links)


def _on_one_calendar(matches: pd.DataFrame, pairs: pd.DataFrame, labelled: Collection[str]) -> pd.DataFrame:
    """A season that two providers cover gets one name, and a match the date that only its twin has."""
    by_id = matches.set_index("match_id")
    kept, dropped = (by_id.loc[pairs[column]].reset_index() for column in ("match_id", "match_id_other"))
    # A provider that states the season beats one that leaves it unknown.
    unknown = (kept["competition"] == tables.UNKNOWN_COMPETITION) | (kept["season"] == tables.UNKNOWN_SEASON)
    by_id.loc[kept["match_id"][unknown], _SEASON] = dropped.loc[unknown, _SEASON].to_numpy()
    by_id.loc[kept["match_id"], "date"] = kept["date"].fillna(dropped["date"]).to_numpy()
    called = dropped[["provider", *_SEASON]].join(kept[_SEASON].add_prefix("now_"))[~unknown]
    called = called[(called["competition"] != tables.UNKNOWN_COMPETITION) & (called["season"] != tables.UNKNOWN_SEASON)]
    for column, keys in _KEYS.items():
        names = called.groupby(keys)[f"now_{column}"].agg(["first", "nunique"]).query("nunique == 1")["first"]
        by_id[column] = by_id.join(names, on=keys)["first"].astype("str").fillna(by_id[column])
    by_id.update(matches.set_index("match_id").loc[lambda it: it.index.isin(list(labelled)), _SEASON])
    return by_id.reset_index().set_axis(matches.index)


def _relabelled(rows: pd.DataFrame, ids: pd.Series, before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """The competition and season of a provider's other rows follow those of its matches."""
    rows = rows.assign(provider=tables.provider_of(ids))
    for column, keys in _KEYS.items():
        now = after[column].groupby([before[key] for key in keys]).first().rename("now")
        rows[column] = rows.join(now, on=keys)["now"].astype("str").fillna(rows[column]) if len(rows) else rows[column]
    return rows
