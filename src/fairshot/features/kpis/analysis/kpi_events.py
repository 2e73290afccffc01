"""KPI cells from a dataset's events. This is the only step that reads actions, and no setting enters it."""

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.season.analysis.ratings import strengths
from fairshot.features.season.analysis.team_matches import goals_without_shots
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.analysis.xg import Scored
from fairshot.methods.kpi import context, counts
from fairshot.methods.xg.model import PENALTY_XG
from fairshot.needs import Has
from fairshot.workspace.results import Rows

_ACTION_COLUMNS = (
    *("match_id", "order", "period", "elapsed_s", "duration_s", "possession", "possession_team_id"),
    *("team_id", "player_id", "type", "result", "tags", "x", "y", "end_x", "end_y"),
)


def event_cells(dataset: Dataset) -> dict[str, Rows]:
    """Those of `teams`, and those of `players`."""
    dataset.require(Has.ALL_EVENTS)
    scored_shots(dataset)  # its jobs come first, under their own titles
    return _cells(dataset)


def scored_shots(dataset: Dataset) -> Scored | None:
    return xg.scored(dataset) if xg.any_to_model(dataset) else None


@stored(version=3, job="Counting actions and minutes")
def _cells(dataset: Dataset) -> dict[str, Rows]:
    shots, scored = dataset.table("shots"), scored_shots(dataset)
    matches = dataset.fully_recorded()
    modelled = scored.shots.set_index("shot_id")["xg"] if scored else pd.Series(dtype=float)
    shots["xg"] = modelled.reindex(shots["shot_id"]).to_numpy()
    shots["xg"] = shots["xg"].mask(shots["situation"] == "penalty", PENALTY_XG)
    other_goals = goals_without_shots(dataset)
    whole = (matches, dataset.table("appearances"), shots, other_goals)

    pieces, done = [], 0
    for actions in dataset.action_parts(_ACTION_COLUMNS):
        ids = set(actions["match_id"].unique()) & set(matches["match_id"])
        if ids:
            these, appearances, own_shots, own_goals = (table[table["match_id"].isin(ids)] for table in whole)
            pieces.append(
                counts.cells(these, appearances, actions[actions["match_id"].isin(ids)], own_shots, own_goals)
            )
            done += len(ids)
            dataset.progress(done / len(matches))
    teams, players = (pd.concat(cells) for cells in zip(*pieces, strict=True))
    circumstances = context.of_matches(teams, matches, strengths(dataset))
    return {
        "teams": Rows(teams.merge(circumstances).sort_values(["match_id", "team_id", "state"])),
        "players": Rows(players.merge(circumstances).sort_values(["match_id", "team_id", "player_id", "state"])),
    }
