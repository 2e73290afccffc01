"""How often those who were asked about do it, against their league, and what came of it."""

from dataclasses import dataclass

import msgspec
import numpy as np
import pandas as pd

from fairshot import match_clock, tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finder.analysis.finding import Found
from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.xg.analysis import xg
from fairshot.methods.sequences import coding, comparison, matching, outcomes
from fairshot.methods.sequences.comparison import Rates
from fairshot.methods.team import game_state
from fairshot.methods.xg.model import PENALTY_XG
from fairshot.questions import Question

_LEAGUE = ["provider", "competition", "season"]


@dataclass(frozen=True)
class Standing:
    subject: str  # `player`, `team`, `opponent` for what a team concedes, or empty for everyone
    per: str  # the rate's unit, in words
    peers: str  # whom it is compared with, in words; empty if the question cannot be asked of others
    matches: int
    rates: Rates  # `by_unit` has each one's `id` and `name`, and whether they are the `own`


def standing(found: Found) -> Standing | None:
    """None for a list of chosen actions, or where the time that they had to do it in is not known."""
    plays, first = found.plays, found.question.steps[0]
    if first.ids or found.gap_m is not None:
        return None
    subject = next((field for field in ("player", "team", "opponent") if first.of(field)), "")
    rows, per = _players(plays) if subject == "player" else _teams(plays, found.question, subject)
    rows = rows[found.recorded[rows["match"]]]
    own = found.asked[rows["match"]]
    for field in ("player", "team", "opponent"):
        own &= rows[field].isin(plays.codes(field, first.of(field))).to_numpy() if first.of(field) else True
    if not own.any():
        return None
    unit, league = subject or "team", plays.matches.groupby(_LEAGUE).ngroup().to_numpy()[rows["match"]]
    others = np.isin(league, league[own]) & ~rows[unit].isin(rows.loc[own, unit]).to_numpy()
    peers, of_anyone = "the rest of the league", _of_anyone(found.question)
    if subject == "player":
        position = rows.loc[own, "position"].mode()
        others &= (rows["position"] == position.iloc[0]).to_numpy() if len(position) else True
        peers = f"the league's other {position.iloc[0].lower()}s" if len(position) else "the league's other players"
    others &= of_anyone is not None
    counts = _counts(plays, found.steps[:, 0], unit, rows)
    if of_anyone and subject:
        everyones = matching.sequences(plays.column, of_anyone.steps, plays.codes, found.recorded)[:, 0]
        counts = np.where(own, counts, _counts(plays, everyones, unit, rows))
    if counts[own].sum() != len(found.steps):  # some were made outside the line-ups
        return None
    # A team's other matches tell how much its count varies, though they are compared with nothing.
    usable = np.isin(league, league[own]) if of_anyone and subject else own
    rates = comparison.compared(rows.assign(unit=rows[unit], count=counts, own=own, others=others)[usable])
    by_unit = rates.by_unit.join(plays.ids).assign(own=rates.by_unit.index.isin(rows.loc[own, unit]) & bool(subject))
    rates = Rates(rates.own, rates.others, rates.ratio, by_unit.sort_values("value", ascending=False))
    return Standing(subject, per, peers * bool(others.any()), rows.loc[own, "match"].nunique(), rates)


def what_followed(found: Found) -> tuple[pd.DataFrame, pd.Series] | None:
    """As `outcomes.followed`. None where the data has no xG."""
    try:
        return outcomes.followed(found.plays.column, found.steps, shot_values(found.plays.dataset))
    except NeedsData:
        return None


@stored(version=1)
def shot_values(dataset: Dataset) -> pd.DataFrame:
    """`xg` and `goal`, by row."""
    modelled, plays = xg.rated(dataset).shots.set_index("shot_id")["xg"], Plays(dataset)
    rows = np.flatnonzero(coding.is_one_of(plays.column("type"), "type", tables.SHOT_TYPES))
    values = modelled.reindex(plays.action_ids(rows)).to_numpy()
    penalty, goal = plays.words("type", rows) == "shot_penalty", plays.words("result", rows) == "success"
    return pd.DataFrame(
        {"xg": np.where(penalty, PENALTY_XG, values), "goal": goal.to_numpy(float)}, pd.Index(rows, name="row")
    )


def _counts(plays: Plays, found_rows: coding.Array, unit: str, rows: pd.DataFrame) -> coding.Array:
    def key(match: coding.Array, who: coding.Array) -> coding.Array:
        return match.astype(np.int64) * (len(plays.ids) + 1) + who

    keys = np.sort(key(plays.column("match")[found_rows], plays.column(unit)[found_rows]))
    wanted = key(rows["match"].to_numpy(), rows[unit].to_numpy())
    return np.searchsorted(keys, wanted, "right") - np.searchsorted(keys, wanted)


def _of_anyone(question: Question) -> Question | None:
    """The same question without its names, if it still means the same."""
    first, *later = question.steps
    if first.recipient or any(step.of(field) for step in later for field in matching.WHO):
        return None
    return msgspec.structs.replace(question.with_step(team=(), opponent=(), player=()), matches=())


def _teams(plays: Plays, question: Question, subject: str) -> tuple[pd.DataFrame, str]:
    """A row for each acting team in each match. What is asked of one game state is per 90 minutes of that."""
    first, rows = question.steps[0], _sides(plays.dataset)
    if first.state and not first.minutes:
        return rows.assign(exposure=rows[list(first.of("state"))].sum(axis=1) / 90), "per 90 minutes at that score"
    return rows.assign(exposure=1.0), "per match" if subject else "per team and match"


@stored()
def _sides(dataset: Dataset) -> pd.DataFrame:
    matches, shots = Plays(dataset).matches.reset_index(names="number"), dataset.table("shots")
    rows = pd.concat(
        (
            matches[["match_id", "length_s"]].assign(
                match=matches["number"], team_id=matches[f"{own}_id"], team=matches[own], opponent=matches[other]
            )
            for own, other in (("home", "away"), ("away", "home"))
        ),
        ignore_index=True,
    )
    # A file of one team's shots says nothing of the other's.
    shot = pd.MultiIndex.from_frame(rows[["match_id", "team_id"]]).isin(
        pd.MultiIndex.from_frame(shots[["match_id", "team_id"]])
    )
    rows = rows[rows["team_id"].notna() & (shot | matches["full"].to_numpy()[rows["match"]])]
    timed = shots[game_state.clock_min(shots).notna()]
    return rows.join(game_state.minutes_in_states(rows, timed, dataset.table("own_goals")))


def _players(plays: Plays) -> tuple[pd.DataFrame, str]:
    return _appearances(plays.dataset), "per 90 minutes played"


@stored()
def _appearances(dataset: Dataset) -> pd.DataFrame:
    plays, spells = Plays(dataset), dataset.table("appearances")
    match, ids = pd.Index(plays.matches["match_id"]).get_indexer(spells["match_id"]), coding.Ids(plays.ids["id"])
    team, home, away = ids(spells["team_id"]), *(plays.matches[side].to_numpy()[match] for side in ("home", "away"))
    rows = spells.assign(
        match=match,
        player=ids(spells["player_id"]),
        team=team,
        opponent=np.where(team == home, away, home),
        exposure=match_clock.minutes_played(spells, plays.matches) / 90,
    )
    keys = ["match", "player", "team", "opponent"]
    rows = rows[rows["player"] < len(plays.ids)]
    return rows.groupby(keys, as_index=False).agg(exposure=("exposure", "sum"), position=("position", "first"))
