"""All of a dataset's actions in the form that questions are asked of. Of a match without them, its shots."""

import difflib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from fairshot import match_clock, pitch, tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import FairshotError, NeedsData
from fairshot.methods.sequences import coding, matching
from fairshot.methods.sequences.coding import Array
from fairshot.methods.team import game_state
from fairshot.needs import SUPPLIED_BY, Has
from fairshot.presentation.wording import listed
from fairshot.spelling import club_key, words_key
from fairshot.workspace.results import Rows

_SHOT_TYPES = {"penalty": "shot_penalty", "free_kick": "shot_freekick"}
_SHOT_PHASES = {"counter": "counter"} | dict.fromkeys(tables.SITUATIONS[2:], "set_piece")
_TYPE_NAMES = {
    "dribble": "carry",
    "goalkick": "goal kick",
    "throw_in": "throw-in",
    "take_on": "take-on",
    "freekick_crossed": "crossed free kick",
    "freekick_short": "short free kick",
    "corner_crossed": "crossed corner",
    "corner_short": "short corner",
    "shot_freekick": "shot from a free kick",
    "shot_penalty": "penalty",
    "shot": "shot in play",
    "pass": "pass in play",
    "keeper_save": "save",
    "keeper_claim": "keeper's claim",
    "keeper_punch": "keeper's punch",
    "keeper_pick_up": "keeper's pick-up",
    "aerial": "aerial duel",
    "defensive": "any defensive action",
}
_ENDINGS = {"fail": ", lost", "offside": ", offside", "owngoal": ", own goal"}
_ENDINGS |= {"yellow_card": ", yellow", "red_card": ", red"}
_HAVE_NO_RESULT = (*tables.SHOT_TYPES, "foul", "bad_touch", "pressure", "block", "clearance", "keeper_save")
_MATCHES_TO_MEET_EVERY_TYPE = 10
_MANY = 1_500
_COUNTING_UP = ("possession", "on_ball")
Within = tuple[str, ...]  # the ids of some matches; none for all


@dataclass(frozen=True)
class _Coded:
    rows: Rows
    ids: pd.DataFrame  # of teams and players, by their numbers: `id`, `name` and `is_team`
    matches: pd.DataFrame  # by their numbers, with `full` where they have all events, and `timed` to the second


class Plays:
    """Columns are read as they are asked for.

    `within` some of one provider's fully recorded matches, it has their rows alone, and is that much quicker to make.
    Such rows are for counting, and not for questions by name.
    """

    def __init__(self, dataset: Dataset, within: Within = ()) -> None:
        if dataset.table("matches").empty:
            raise NeedsData(f"{dataset.name} has no match with actions or shots. Add {SUPPLIED_BY[Has.ALL_EVENTS]}.")
        held = _coded(dataset, within)
        self.dataset, self._rows, self.ids, self.matches = dataset, held.rows, held.ids, held.matches
        self._columns: dict[str, Array] = {}

    def column(self, name: str) -> Array:
        if name not in self._columns:
            self._columns[name] = self._rows.read([name])[name].to_numpy()
        return self._columns[name]

    def of_matches(self, match_ids: Sequence[str]) -> pd.DataFrame:
        """Every column of these matches' rows. No others are read."""
        wanted = self.matches["match_id"].isin(match_ids).to_numpy()
        return self._rows.at(np.flatnonzero(wanted[self.column("match")]))

    def action_ids(self, rows: Array) -> pd.Series:
        """They are half of all that is stored, and are kept in memory only for a caller who wants very many."""
        if len(rows) > _MANY:
            return pd.Series(self._rows.read(["action_id"])["action_id"].array.take(rows))
        return self._rows.take("action_id", rows).to_pandas()

    def rows_of(self, action_ids: tuple[str, ...]) -> pd.Series:
        """By id, of those that are here. An id may lack its provider."""
        return _rows_of(self.dataset, action_ids)

    def codes(self, field: str, given: tuple[str, ...]) -> Array:
        if field == "ids":
            return np.unique(self.rows_of(given).to_numpy())
        return np.concatenate([_called(self.dataset, field in matching.WHO[:2], it) for it in given])

    def squad(self, team_ids: tuple[str, ...]) -> pd.Series:
        """The ids of all who have acted for these teams."""
        squads = _squads(self.dataset)
        return squads.loc[squads["team"].isin(team_ids), "player"]

    def described(self, rows: Array) -> pd.DataFrame:
        """These rows in words, with their match's `match_id`, `date` and `match`, and their `minute` as shown."""
        column, match = self.column, self.matches.iloc[self.column("match")[rows]].reset_index(drop=True)
        period, period_s = column("stretch")[rows] % 8, column("period_s")[rows]
        table = match[["match_id", "date", "match", "timed"]].assign(
            row=rows,
            period=period,
            period_s=period_s,
            minute=pd.Series(period).map(tables.KICK_OFF_MINUTE) + period_s.round(3) // 60,
            **{name: self.words(name, rows) for name in ("type", "result", "team", "player", "recipient")},
            **{name: column(name)[rows] for name in ("is_away", "tags", *coding.PLACES)},
        )
        return table.assign(minute=match_clock.minute_labels(table))

    def words(self, name: str, rows: Array) -> pd.Series:
        return coding.spelt(self.column(name)[rows], coding.WORDS.get(name) or self.ids["name"])

    @functools.cached_property
    def kick_offs_s(self) -> Array:
        """By match and period, on the elapsed clock."""
        return _kick_offs_s(self.matches)


def _kick_offs_s(matches: pd.DataFrame) -> Array:
    """Where a file has minutes alone, a half takes 45."""
    later = matches[list(tables.KICK_OFFS.values())].fillna(
        {column: 60 * tables.KICK_OFF_MINUTE[period] for period, column in tables.KICK_OFFS.items()}
    )
    return np.c_[np.zeros((len(matches), 2)), later]


@stored()
def _rows_of(dataset: Dataset, action_ids: tuple[str, ...]) -> pd.Series:
    spellings = {f"{provider}:{it}" for provider in dataset.providers for it in action_ids} | set(action_ids)
    return _coded(dataset).rows.where("action_id", spellings).set_index("action_id")["row"]


@stored(version=1)
def _squads(dataset: Dataset) -> pd.DataFrame:
    held = _coded(dataset)
    pairs = held.rows.arrow(["team", "player"]).group_by(["team", "player"]).aggregate([]).to_pandas()
    return pairs.apply(lambda codes: coding.spelt(codes.to_numpy(), held.ids["id"]))


@stored()
def _called(dataset: Dataset, is_team: bool, given: str) -> Array:
    """Those with this id or name; else the only one with all these words in their name."""
    known = _coded(dataset).ids
    known, what = known[known["is_team"] == is_team], "team" if is_team else "player"
    by_id = (known["id"] == dataset.merges.get(given, given)) | (tables.without_provider(known["id"]) == given.strip())
    if by_id.any():
        return np.asarray(known.index[by_id])
    key = club_key if is_team else words_key
    keys, wanted = known["name"].map(key), key(given)
    alike = known[keys == wanted]
    if alike.empty and wanted:
        alike = known[keys.map(lambda name: set(wanted.split()) <= set(name.split()))]
    if alike.empty:
        near = difflib.get_close_matches(given, list(known["name"]), 3, 0.5)
        hint = f" The nearest: {listed(near)}." * bool(near)
        raise NeedsData(f"{dataset.name} has no {what} called {given}.{hint}")
    if len(alike) > 1:
        options = listed([f"{it.name} ({it.id})" for it in alike.itertuples()], 6)
        raise FairshotError(f"{given} could be {options}. Give the whole name, or the id.")
    return np.asarray(alike.index)


@stored(version=4, job="Putting the actions in order")
def _coded(dataset: Dataset, within: Within = ()) -> _Coded:
    matches, shots = dataset.table("matches").reset_index(drop=True), dataset.table("shots")
    scored = pd.concat([shots, dataset.table("excluded_shots")]).query("goal == 1")
    goals = pd.concat([scored, dataset.table("own_goals")])
    goals = goals.assign(clock_s=goals["elapsed_s"].fillna(60 * game_state.clock_min(goals))).dropna(subset="clock_s")
    ids, parts, so_far, teams = coding.Ids(), [], dict.fromkeys(("row", *_COUNTING_UP), 0), set()
    types = []
    expected = matches.loc[matches["match_id"].isin(within or matches["match_id"]), "actions"].sum()
    for actions in _actions(dataset, matches, shots, within):
        part = coding.coded(actions, matches, goals, ids)
        part = part.assign(row=np.arange(1, len(part) + 1, dtype=np.int32))
        part = part.assign(**{name: part[name] + np.int32(count) for name, count in so_far.items()})
        so_far = {name: part[name].max() for name in so_far} if len(part) else so_far
        parts.append(pa.Table.from_pandas(part.assign(row=part["row"] - 1), preserve_index=False))
        types.append(part[["match", "type"]].drop_duplicates())
        teams |= set(actions["team_id"].dropna().unique())
        dataset.progress(so_far["row"] / (1.2 * expected + len(shots) + 1))
    known = pd.DataFrame({"id": pd.Series(list(ids.numbers), dtype="str")})
    team_names = names.teams(dataset)
    known["is_team"] = known["id"].isin({*teams, *matches["home_id"], *matches["away_id"]})
    known["name"] = names.of_players(dataset, known["id"]).mask(
        known["is_team"], known["id"].map(team_names).astype("str").fillna(tables.without_provider(known["id"]))
    )
    home, away = (matches[side].map(team_names).astype("str") for side in ("home_id", "away_id"))
    by_minute = shots.loc[shots["elapsed_s"].isna(), "match_id"]
    full = matches["match_id"].isin(dataset.fully_recorded()["match_id"])
    judged = matches[full]
    if within:
        judged = judged[judged["provider"] == judged.loc[judged["match_id"] == within[0], "provider"].iloc[0]]
        types += list(_types_elsewhere(dataset, judged, within, set(pd.concat(types)["type"])))
    described = matches.assign(
        unrecorded=matches["unrecorded"].fillna("")
        + matches["provider"].map(_never_met(judged, types)).astype("str").fillna(""),
        match=(home + " v " + away).fillna(home).fillna(away).fillna(tables.without_provider(matches["match_id"])),
        full=full,
        timed=~matches["match_id"].isin(by_minute),
        home=ids(matches["home_id"]),
        away=ids(matches["away_id"]),
    )
    return _Coded(Rows(pa.concat_tables(parts)), known, described)


def _never_met(matches: pd.DataFrame, types: list[pd.DataFrame]) -> dict[str, str]:
    """By provider, the types that are in none of its many matches. Its files do not record them."""
    met = pd.concat(types).join(matches["provider"], on="match").groupby("provider")["type"].agg(set)
    common = {at: kind for at, kind in enumerate(coding.WORDS["type"]) if kind not in tables.SHOT_TYPES}
    return {
        provider: "".join(f" {kind}" for at, kind in common.items() if at not in met[provider])
        for provider, size in matches["provider"].value_counts().items()
        if size >= _MATCHES_TO_MEET_EVERY_TYPE
    }


def _types_elsewhere(dataset: Dataset, matches: pd.DataFrame, within: Within, met: set[int]) -> Iterator[pd.DataFrame]:
    """Those of the provider's other `matches`, which are read only while one is in doubt."""
    own, kinds = matches["match_id"].isin(within), pd.Index(coding.WORDS["type"])
    stated = set.intersection(*(set(words.split()) for words in matches.loc[own, "unrecorded"].fillna("")))
    in_doubt = {at for at, kind in enumerate(kinds) if kind not in {*tables.SHOT_TYPES, *stated}} - met
    parts = dataset.action_parts(["match_id", "type"], matches.loc[~own, "match_id"])
    while in_doubt and (part := next(parts, None)) is not None:
        found = kinds.get_indexer(part["type"].unique())
        in_doubt -= set(found)
        yield pd.DataFrame({"match": matches.index[0], "type": found})


def _actions(dataset: Dataset, matches: pd.DataFrame, shots: pd.DataFrame, within: Within) -> Iterator[pd.DataFrame]:
    """With `clock_s`, which goals are set against, and `period_s`."""
    numbers, kick_offs_s, met = pd.Index(matches["match_id"]), _kick_offs_s(matches), set[str]()
    for part in dataset.action_parts(match_ids=within or None):
        match = numbers.get_indexer(part["match_id"])
        in_order = np.lexsort((part["order"], match))
        part, match = part.iloc[in_order], match[in_order]
        met |= set(numbers[np.unique(match)])
        unplaced = (part["type"] == "goalkick") & part["x"].isna()  # as Wyscout's are. The laws say where, nearly
        part = part.assign(x=part["x"].mask(unplaced, pitch.SIX_YARD_M), y=part["y"].mask(unplaced, pitch.CENTRE_Y))
        yield part.assign(clock_s=part["elapsed_s"], period_s=part["elapsed_s"] - kick_offs_s[match, part["period"]])
    shots = shots[~shots["match_id"].isin(met) & shots["match_id"].isin(within or numbers)]
    period = shots["period"].fillna(1 + (shots["minute"] >= tables.KICK_OFF_MINUTE[2])).astype(int)
    by_minute = 60 * (shots["minute"] - period.map(tables.KICK_OFF_MINUTE))
    table = shots.reindex(columns=tables.SCHEMAS["actions"].names).assign(
        action_id=shots["shot_id"],
        period=period,
        period_s=shots["period_s"].fillna(by_minute),
        clock_s=shots["elapsed_s"].fillna(60 * game_state.clock_min(shots)).where(shots["goal"].notna()),
        possession=np.arange(len(shots)),
        type=shots["situation"].map(_SHOT_TYPES).fillna("shot"),
        result=shots["goal"].map({0: "fail", 1: "success"}),
        body_part=tables.stated_body_parts(shots),
        phase=shots["situation"].map(_SHOT_PHASES),
        tags=np.where(shots["under_pressure"] == 1, "under_pressure", ""),
        end_y=np.nan,
    )
    yield table.sort_values(["match_id", "period", "period_s"], kind="stable")


def type_name(kind: str) -> str:
    return _TYPE_NAMES.get(kind, kind.replace("_", " "))


def in_words(rows: pd.DataFrame) -> pd.Series:
    """What each of the `described` rows was, such as "pass to Özil" or "shot, goal"."""
    kind, result = rows["type"], rows["result"]
    ending = result.map(_ENDINGS).astype("str").mask(kind.isin(_HAVE_NO_RESULT) & (result == "fail"))
    ending = ending.mask(kind.isin(tables.SHOT_TYPES) & (result == "success"), ", goal")
    ending = ending.mask(kind.isin(tables.PASS_TYPES) & (result == "fail"), ", not completed")
    to = (kind.map({"substitution": " by "}).astype("str").fillna(" to ") + rows["recipient"]).fillna("")
    return kind.map(type_name).astype("str").str.removesuffix(" in play") + to + ending.fillna("")
