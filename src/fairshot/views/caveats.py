"""What must be said beside a number. Pages and commands say the same."""

import pandas as pd

from fairshot import tables
from fairshot.analysis import own_goals
from fairshot.analysis.contents import Contents
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.kpi_totals import TEAMS_POSSESSION
from fairshot.analysis.kpis import Kpis
from fairshot.analysis.leaderboard import Leaderboard, not_upheld
from fairshot.analysis.model_quality import Movement
from fairshot.analysis.xg import Scored
from fairshot.kpi.adjust import LEAST_GROUPS
from fairshot.kpi.definitions import Kpi
from fairshot.tables import UNKNOWN_SEASON, Has
from fairshot.views.audience import analyst_only
from fairshot.views.wording import count, listed
from fairshot.xg.cross_fit import ENOUGH_SHOTS
from fairshot.xg.model import OWN

SIMULATED = "Simulated data: these clubs, players and matches are made up."
_FEW_SHOOTERS = 8


def of_dataset(dataset: Dataset) -> list[str]:
    """What goes with every number from it."""
    errors, waiting = len(dataset.table("excluded_shots")), dataset.table("overlaps", ["later"])["later"].nunique()
    unknown = int(dataset.table("shots", ["goal"])["goal"].isna().sum()) if Has.OUTCOMES in dataset.has else 0
    return (
        [SIMULATED] * dataset.simulated
        + [f"Not counted yet: {count(waiting, 'overlapping file')}. " + analyst_only("Answer on the Data page.")]
        * bool(waiting)
        + [f"Left out as tagging errors: {count(errors, 'shot')}."] * bool(errors)
        + [f"Left out of scores and rankings for want of an outcome: {count(unknown, 'shot')}."] * bool(unknown)
    )


def of_contents(contents: Contents) -> list[str]:
    matches = contents.matches
    notes = []
    if differing := int((matches["checked"] & ~matches["agree"]).sum()):
        notes.append(
            f"In {count(differing, 'match', 'matches')} the goals in the files differ from the score sheet, "
            "so the files hold only some of those matches' shots, or have mistakes."
        )
    listed_in = contents.dataset.table("player_seasons")[["competition", "season"]].drop_duplicates()
    if strays := sorted(set(map(tuple, listed_in.values)) - set(map(tuple, matches[["competition", "season"]].values))):
        notes.append(f"No shots go with the player file for {listed([' '.join(stray) for stray in strays])}.")
    if len(contents.dataset.providers) > 1:
        notes.append(
            "This dataset mixes providers. Each gets its own xG model and its own player ids, "
            "so a player whom both cover has a row for each. A match that both cover counts once."
        )
    return notes


def of_scores(contents: Contents) -> list[str]:
    matches = contents.matches
    differing = matches[matches["checked"] & ~matches["agree"] & matches["events"].notna()]
    notes = [
        f"Match {it.match_id.partition(':')[2]}, {it.home} v {it.away}, contradicts itself: its events give "
        f"{it.home_goals}-{it.away_goals}, and its score sheet {it.home_score:.0f}-{it.away_score:.0f}."
        for it in differing.itertuples()
    ]
    if guessed := int((~tables.home_known(matches)).sum()):
        notes.append(f"In {count(guessed, 'match', 'matches')} the files do not say who was at home: see home_known.")
    if shots_alone := int(
        matches.loc[matches["counted"], "match_id"].isin(own_goals.unknown_in(contents.dataset)).sum()
    ):
        notes.append(
            f"{count(shots_alone, 'match has', 'matches have')} shots and no score sheet. Their goals are those in "
            "the files, which may lack own goals, and may not be the result."
        )
    return notes


def of_model(scored: Scored) -> list[str]:
    notes = []
    if scored.borrowed:
        borrowed = int((scored.brief["source"] != OWN).sum())
        why = (
            f"{scored.name} does not model such shots"
            if scored.name
            else f"a model of their own takes {ENOUGH_SHOTS:,} shots from many matches and there were fewer at the "
            "last fit"
        )
        notes.append(
            f"{count(borrowed, 'shot gets its', 'shots get their')} xG from a reference model, because {why}. "
            f"{'The reference' if scored.name else 'It'} was fitted on {' And on '.join(scored.borrowed)}"
        )
    if scored.origin:
        notes.append(f"xG comes from the model {scored.name}, which was fitted on {scored.origin}")
    if scored.outgrown:
        notes.append(
            f"The data has grown from {scored.pin.shots:,} to {len(scored.brief):,} shots since the xG model was "
            "fitted. " + analyst_only("Refit it on the xG model page, or with the xg command's --refit.")
        )
    return notes + _picked_by_outcome(scored)


def of_leaderboard(board: Leaderboard) -> list[str]:
    notes = _picked_by_outcome(board.scored) if board.selection.provider_xg else of_model(board.scored)
    if board.selection.provider_xg and (unrated := int(board.scored.brief["provider_xg"].isna().sum())):
        notes.append(f"Left out for want of the provider's xG: {count(unrated, 'shot')}.")
    most = int(board.shots["player_id"].value_counts().max()) if board.shots["player_id"].count() else 0
    if most < board.selection.min_shots:
        notes.append(
            f"Nobody has {count(board.selection.min_shots, 'shot')}; the most is {most}. "
            + analyst_only("Add matches, or lower the minimum.")
        )
    listed_players = board.tested[board.tested["shots"] >= board.selection.min_shots]
    if board.shown.positions and (unplaced := int(listed_players["position"].isna().sum())):
        notes.append(
            f"The position filter hides {count(unplaced, 'player')} whose position is not known. "
            + analyst_only("Understat's player file for their league and season would supply it.")
        )
    if board.shown.teams and (moved := int((board.players["teams"].map(len) > 1).sum())):
        notes.append(
            f"The numbers of {count(moved, 'player')} here include their shots for other clubs. "
            + analyst_only("Choose seasons or dates to narrow them.")
        )
    return notes + of_comparison(board)


def of_comparison(board: Leaderboard) -> list[str]:
    """Where "above average" does not mean what it usually does."""
    notes = []
    if len(alone := board.players[board.players["alone"]]):
        notes.append(
            f"These shots have too few other players to compare {listed(list(alone['name']))} with. In place of rGAX "
            f"stands plain goals above xG, which trusts {_outside_xg(board)}"
        )
    if doubtful := not_upheld(board):
        notes.append(
            f"On the provider's own xG, {listed(doubtful, 8)} cannot be told from luck. What looks like finishing "
            "may be the quality of their chances, in ways that the files do not record."
        )
    notes += _narrow_comparison(board)
    return notes


def of_kpis(found: Kpis, kpi: Kpi) -> list[str]:
    columns = found.settings.columns
    notes = of_model(found.scored) if found.scored and not kpi.whole else []
    if columns and columns.possession == TEAMS_POSSESSION:
        notes.append(
            "Possession is the team's over the season, since the table does not give it for a player's own minutes."
        )
    if columns and (
        disputed := sorted({name.partition(" [")[0] for name in found.outcomes if name.endswith("]") and " [" in name})
    ):
        notes.append(f"The files disagree on {listed(disputed)}, so each file's column is kept apart, under its name.")
    undated = found.totals["season"] == UNKNOWN_SEASON
    if columns and found.totals["id"][undated].isin(found.totals["id"][~undated]).any():
        notes.append(
            "Some tables name their season and others do not, so they were not joined. "
            + analyst_only("Put the season in each file's name, as in 2023-24, and upload it again.")
        )
    if not columns:
        matches, teams = found.cells["match_id"].nunique(), found.cells.groupby("team_id")["match_id"].nunique()
        if left_out := len(found.dataset.table("matches")) - matches:
            notes.append(
                f"Left out, because the files have little but their shots: {count(left_out, 'match', 'matches')}."
            )
        if matches >= LEAST_GROUPS and len(teams) > 4 and teams.max() > matches / 2:
            notes.append(
                "One club plays in most of these matches, so what is expected is largely learnt from that club."
            )
    return notes


def of_zones(off: pd.DataFrame) -> list[str]:
    return [
        f"{zone.label}: {count(zone.rows, 'shot')} worth {zone.expected:.1f} xG gave {count(zone.observed, 'goal')}, "
        f"{'more' if zone.ratio > 1 else 'fewer'} than luck explains."
        + " Crosses may have been recorded as shots only when they went in."
        * (zone.label == "Wings" and zone.ratio > 1)
        for zone in off.itertuples()
    ]


def what_moved(moved: Movement) -> str:
    if moved.largest_shift < 5e-4:
        return f"Version {moved.after} of the model gives the same xG as version {moved.before}."
    return (
        f"From version {moved.before} to version {moved.after}, a shot's xG moved by {moved.mean_shift:.3f} "
        f"on average, and by {moved.largest_shift:.2f} at most."
    )


def _narrow_comparison(board: Leaderboard) -> list[str]:
    """rGAX is measured against the other shooters in the data, who may be nothing like a league."""
    if board.players["alone"].all():
        return []
    shares = board.shots["player_id"].value_counts(normalize=True)
    if shares.iloc[:_FEW_SHOOTERS].sum() > 0.9:
        return [
            "A few players took nearly all of these shots, so rGAX compares them with each other, not with a league."
        ]
    if board.shots["team_id"].value_counts(normalize=True).iloc[0] > 0.3:
        return ["One club took many of these shots, so its players are largely compared with their team-mates."]
    return []


def _outside_xg(board: Leaderboard) -> str:
    if board.selection.provider_xg:
        return "the provider's xG to be right for this league."
    both = " The interval and the verdict must hold on the provider's xG too." * bool(
        board.shots["provider_xg"].count()
    )
    credit = "" if board.scored.borrowed else f" The reference was fitted on {' And on '.join(board.scored.outside)}"
    return f"the reference model to be right for this league.{both}{credit}"


def _picked_by_outcome(scored: Scored) -> list[str]:
    """Against outside xG, since a model fitted on such shots finds nothing odd in them."""
    goals, expected = scored.brief["goal"].sum(), scored.brief.loc[scored.brief["goal"].notna(), "outside_xg"].sum()
    if abs(goals - expected) <= max(4 * expected**0.5, 0.6 * expected):
        return []
    return [
        f"These shots gave {count(goals, 'goal')} where such shots usually give {expected:,.0f}. If they were picked "
        "by how they ended (only goals, or only shots on target), no xG, score or verdict here holds."
    ]
