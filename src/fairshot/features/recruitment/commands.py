"""Every player's projections."""

from typing import Annotated

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.features.recruitment.analysis import projections
from fairshot.features.recruitment.analysis.pool import pool
from fairshot.features.recruitment.analysis.projections import Destination
from fairshot.methods.projection.model import LEAST_MOVERS, LEAST_STEPS
from fairshot.presentation.commands import Only, Option, among, command, note
from fairshot.presentation.wording import count, listed

_COLUMNS = [
    "id",
    "name",
    "team",
    "league",
    "metric",
    "projected",
    "low",
    "high",
    "last",
    "from_league",
    "season",
    "minutes",
    "age",
    "position",
]


@command
def project(
    dataset: Dataset,
    *,
    metric: Only = (),
    league: Only = (),
    backtest: Annotated[bool, Option("how earlier seasons' projections came out")] = False,
) -> pd.DataFrame:
    """A row for each player, metric and league: next season's rate per 90, with an 80% interval.

    Or how those have done.
    """
    players = pool(dataset)
    kinds = [key.partition(":")[0] for key in players.totals]
    called = {key: kind if kinds.count(kind) == 1 else key for key, kind in zip(players.totals, kinds, strict=True)}
    wanted = among("metric", metric, called.values()) or called.values()
    keys = [key for key in called if called[key] in wanted]
    if backtest:
        parts = (
            (key, who, own)
            for key in keys
            for steps in [projections.backtest(dataset, key)]
            for who, own in (("all", steps), ("moved", steps[steps["moved"]]))
        )
        return pd.DataFrame(
            [{"metric": called[key], "players": who} | projections.scored(own) for key, who, own in parts]
        )
    who = players.players.rename(columns={"competition": "from_league"})
    who = who.assign(id=_public_ids(dataset, who.index.to_series()), position=who["position"].fillna(who["line"]))
    rows = []
    for to in among("league", league, players.leagues) or players.leagues:
        rates = vars(projections.projections(dataset, Destination(to)))
        own = pd.concat(
            {called[key]: pd.DataFrame({name: it[key] for name, it in rates.items()}) for key in keys}, names=["metric"]
        )
        rows.append(own.reset_index("metric").join(who).assign(league=to))
    table = pd.concat(rows)
    apart = table[table["projected"].isna() & table["last"].notna() & table["left_out"].isna()]
    apart = apart[apart["league"] != apart["from_league"]]
    pairs = sorted({" and ".join(sorted(it)) for it in apart[["league", "from_league"]].drop_duplicates().to_numpy()})
    note(
        *(
            f"No projection for {count(number, 'player')}. {why}."
            for why, number in who["left_out"].value_counts().items()
        )
    )
    note(
        f"Cannot be compared, since fewer than {LEAST_MOVERS} players moved between them: {listed(pairs, 8)}."
        * bool(pairs)
    )
    if all(projections.models(dataset)[key].steps < LEAST_STEPS for key in keys):
        note(
            "Too few players are seen in two seasons to learn from, so these are shrunken records with usual intervals."
        )
    return table.dropna(subset="projected").sort_values(
        ["metric", "league", "projected"], ascending=[True, True, False]
    )[_COLUMNS]


def _public_ids(dataset: Dataset, ids: pd.Series) -> pd.Series:
    """As their files write them, where all are from one source.

    Player files alone make no matches, and so no provider.
    """
    return tables.without_provider(ids) if tables.provider_of(ids).nunique() == 1 and not dataset.simulated else ids
