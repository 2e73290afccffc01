"""What every player does, against the others of their position."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot import tables
from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import NeedsData
from fairshot.features.finder.analysis import finding, standing
from fairshot.features.finder.analysis.plays import Plays
from fairshot.features.players.analysis import positions
from fairshot.methods.players import likeness, rates, roles
from fairshot.methods.players.measures import DEFENDING, MEASURES, MINUTES
from fairshot.methods.players.rates import Rates
from fairshot.methods.sequences import coding, matching
from fairshot.needs import SUPPLIED_BY, Has
from fairshot.questions import Question
from fairshot.workspace.results import Rows

USUAL_MINUTES = 900
_LEAGUE = ["provider", "competition", "season"]
Seasons = tuple[tuple[str, str, str], ...]  # each a provider, a competition and a season


@dataclass(frozen=True)
class Profiles:
    """Each table has a row for each player. Rates are per minute, or shares of one."""

    players: pd.DataFrame  # who they are: `position`, `role`, `minutes`, `matches`, `starts`, and whether a `regular`
    least_minutes: int  # of a regular
    sums: pd.DataFrame
    exposure: pd.DataFrame
    spread: pd.DataFrame
    fair_exposure: pd.DataFrame  # for defending, it allows for how much of the ball their team had
    percentiles: pd.DataFrame  # of the fair rates, shrunk
    p: pd.DataFrame  # that a fair rate is only that of the position
    against_usual: pd.DataFrame  # the fair rate, over that of the position
    scales: pd.DataFrame  # as `likeness.scales`

    @property
    def rates(self) -> Rates:
        return Rates(self.sums, self.exposure, self.spread)


def by_match(dataset: Dataset) -> Rows:
    dataset.require(Has.ALL_EVENTS)
    positions.played(dataset)
    return _by_match(dataset, _xg_by_row(dataset))


def profiles(dataset: Dataset, seasons: Seasons) -> Profiles:
    """Of one provider's seasons, taken together."""
    return _profiles(dataset, by_match(dataset), seasons)


def seasons_of(dataset: Dataset, player_id: str) -> pd.DataFrame:
    """Their `provider`, `competition` and `season`, with `minutes`. The latest is first, and of those the longest."""
    rows = by_match(dataset).where("player_id", [player_id])
    seasons = rows.groupby(_LEAGUE, as_index=False)[MINUTES].sum()
    return seasons[seasons[MINUTES] > 0].sort_values(["season", MINUTES], ascending=False, ignore_index=True)


def actions(key: str, player_id: str, rows: pd.DataFrame) -> Question | None:
    """Those that a measure counts, in a player's `rows` of `by_match`."""
    measure, matches = MEASURES[key], rows.loc[rows[key].notna() & (rows[MINUTES] > 0), "match_id"]
    question = Question((measure.step,), measure.label, tuple(matches)).with_step(**{measure.who: player_id})
    return question if len(matches) else None


def of_rows(rows: pd.DataFrame) -> Profiles:
    """From rows of `by_match`."""
    rows = rows[rows[MINUTES] > 0]
    if rows.empty:
        raise NeedsData(f"Players' profiles need their minutes. Add {SUPPLIED_BY[Has.MINUTES]}.")
    player, position = rows["player_id"], positions.usual(rows)
    players = rows.groupby("player_id").agg(
        minutes=(MINUTES, "sum"), matches=("match_id", "size"), starts=("starter", "sum"), inferred=("inferred", "mean")
    )
    least = max(min(int(players[MINUTES].max() / 3 // 10 * 10), USUAL_MINUTES), 1)
    position, regular = position.reindex(players.index).fillna("Player"), players[MINUTES] >= least
    sums = rows[list(MEASURES)].astype(float)
    exposure = pd.DataFrame({key: rows[it.of] for key, it in MEASURES.items()}, dtype=float)
    defending = [key for key, it in MEASURES.items() if it.aspect == DEFENDING and it.of == MINUTES]
    fair = {
        key: rates.with_the_ball_allowed_for(sums[key], rows[MINUTES], rows["without_ball"], rows["group"])
        for key in defending
    }
    plain = rates.rates(sums, exposure, player, position)
    fair_exposure = plain.exposure.assign(**pd.DataFrame(fair).where(sums.notna()).groupby(player).sum(min_count=1))
    judged = Rates(plain.sums, fair_exposure, plain.spread)
    usual = judged.usual(position, regular)
    believed = rates.shrunk(judged.value, judged.noise(usual), position, regular)
    per_minute = [key for key, it in MEASURES.items() if it.of == MINUTES and key != "touches"]
    role = roles.roles(plain.value, per_minute, position, regular).where(players[MINUTES] >= least / 2)
    return Profiles(
        players.assign(position=position, role=role, regular=regular),
        least,
        plain.sums,
        plain.exposure,
        plain.spread,
        fair_exposure,
        rates.percentiles(believed, position, regular),
        judged.p_values(usual),
        judged.value / usual.where(usual > 0),
        likeness.scales(plain, regular & (position != "Goalkeeper")).rename_axis("measure"),
    )


@stored(version=4)
def _profiles(dataset: Dataset, matches: Rows, seasons: Seasons) -> Profiles:
    rows = matches.arrow().to_pandas().merge(pd.DataFrame(seasons, columns=_LEAGUE))
    found = of_rows(rows)
    who = names.shooters(dataset, rows)[["name", "team", "label"]]
    return Profiles(**vars(found) | {"players": found.players.join(who).rename_axis("player_id")})


def _xg_by_row(dataset: Dataset) -> pd.Series | None:
    try:
        return standing.shot_values(dataset)["xg"]
    except NeedsData:
        return None


@stored(version=3, job="Counting what each player does")
def _by_match(dataset: Dataset, xg: pd.Series | None) -> Rows:
    """A row for each player in each match. A count is missing where the match's files do not record it."""
    plays, played = Plays(dataset), positions.played(dataset)
    column, size = plays.column, len(plays.ids) + 1
    played = played[played["player"] >= 0].drop_duplicates(["match", "player"]).reset_index(drop=True)
    keys, match = pd.Index(played["match"] * size + played["player"]), played["match"].to_numpy()
    counts = {}
    for done, (key, measure) in enumerate(MEASURES.items()):
        rows = matching.fitting(column, measure.step, plays.codes)
        at = keys.get_indexer(column("match")[rows].astype(np.int64) * size + column(measure.who)[rows])
        weights = np.ones(len(rows))
        if measure.xg and xg is not None and len(xg):  # a key pass is followed by its shot
            weights = xg.fillna(0).to_numpy()[np.searchsorted(xg.index, rows).clip(max=len(xg) - 1)]
        recorded = (finding.lacking(plays.matches, Question((measure.step,))) == "") & (
            not measure.xg or xg is not None
        )
        counts[key] = np.where(recorded[match], np.bincount(at[at >= 0], weights[at >= 0], len(keys)), np.nan)
        dataset.progress(done / len(MEASURES))
    is_pass = coding.is_one_of(column("type"), "type", tables.PASS_TYPES)
    passes = (
        np.bincount((2 * column("match") + column("is_away"))[is_pass], minlength=2 * len(plays.matches)).reshape(-1, 2)
        + 1
    )
    at_home = (played["team_id"] == plays.matches["home_id"].array.take(match)).to_numpy(int)
    about = plays.matches[[*_LEAGUE, "date"]].iloc[match].reset_index(drop=True)
    who = played[["player_id", "match_id", "team_id", MINUTES, "starter", "inferred", "group"]]
    table = pd.concat([who, about, pd.DataFrame(counts, dtype=np.float32)], axis=1).copy()
    table["without_ball"] = passes[match, at_home] / passes[match].sum(axis=1)
    return Rows(table.sort_values(["player_id", "date", "match_id"], ignore_index=True))
