"""Who has had the chances to be where in the table?"""

from dataclasses import replace

import pandas as pd

from fairshot.datasets.dataset import Dataset
from fairshot.features.season.analysis.season import WINDOW, Season, xg_balance
from fairshot.features.season.charts import rolling_xg
from fairshot.features.xg.views import model_notes
from fairshot.presentation import team_colours
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import BAR, TEAM, Briefing, Chart, Column, Table, scope_of
from fairshot.presentation.wording import count, listed, ordinal

_MOST_TEAMS = 25  # on a chart or on paper
_EXPECTED = "Three times the chance of a win, plus the chance of a draw, from each match's shots."
_BALANCE = Column("balance", "xG difference a match", "%+.2f", "xG for minus xG against.", bar=BAR)
_COLUMNS = [
    Column("team", "Team", link=TEAM),
    Column("held", "Played", "%d"),
    Column("points", "Points", "%d", "From the scores. Deductions are not known."),
    Column("expected_points", "Expected points", "%.1f", _EXPECTED, bar=BAR),
    Column("above", "Points above expected", "%+.1f", "Luck, finishing and goalkeeping together.", bar=BAR),
    Column(
        "luck", "Luck can explain", "±%.1f", "With average finishing, the difference stays within this 19 times in 20."
    ),
    Column("shot_goals", "Goals from shots", "%d", "Without own goals, which these files do not list."),
    Column("shot_goals_against", "Conceded from shots", "%d"),
    Column("xg", "xG", "%.1f"),
    Column("xg_against", "xG against", "%.1f"),
    _BALANCE,
    Column("remark", "Data"),
]
_PARTIAL_COLUMNS = [
    Column("team", "Team", link=TEAM),
    Column("held", "Matches here", "%d"),
    Column("due", "Out of", "%d", "By the fixture list, or else the most that any team has here."),
    Column("points_each", "Points a match", "%.2f"),
    Column("expected_points_each", "Expected points a match", "%.2f", _EXPECTED),
    Column("xg_each", "xG a match", "%.2f"),
    Column("xg_against_each", "xG against a match", "%.2f"),
    _BALANCE,
]
_BRIEF = ("team", "held", "points", "points_each", "expected_points", "expected_points_each", "balance", "remark")


def season_table(league: Season, team_id: str) -> Briefing:
    teams = league.teams.assign(balance=league.teams["xg_each"] - league.teams["xg_against_each"])
    own = teams.loc[team_id]
    ranked = teams[~teams["partial"] & (teams["held"] > 0)]
    partial = teams.drop(ranked.index).sort_values("team")
    charts, tables, notes = [], [], []
    if league.sides["own_goals_unknown"].any():
        notes.append(
            "Some of these files have shots but neither a score sheet nor own goals, so those results and points are "
            "not known. " + analyst_only("Add the provider's match file, or the own goals as rows.")
        )
    if len(ranked):
        rows = ranked.assign(remark=pd.Series(_of_due(ranked), ranked.index, dtype="str").where(ranked["lacking"]))
        if rows["points"].notna().all():
            rows = rows.drop(columns=["shot_goals", "shot_goals_against"])
        columns = [column for column in _COLUMNS if column.key in rows and rows[column.key].notna().any()]
        tables.append(Table("Expected points", rows, columns, "In order of expected points per match.", brief=_BRIEF))
        if ranked["points"].notna().all():
            charts.append(_points_chart(ranked[:_MOST_TEAMS]))
    if len(partial):
        why = "since only some of a season's matches are here"
        who = listed(list(partial["team"]), 3)
        notes.append(
            (
                f"Kept out of the season's table, {why}: {who}. "
                if len(ranked)
                else f"No team is ranked by points, {why}. "
            )
            + analyst_only("Add the others, with both teams' shots, to rank them.")
            + " In a tournament, these are simply the teams that went out early." * (not partial["listed"].all())
        )
        columns = [column for column in _PARTIAL_COLUMNS if partial[column.key].notna().any()]
        caption = "Not ranked: each has met a different set of opponents."
        tables.append(Table("Teams with only some of their matches", partial, columns, caption, brief=_BRIEF))
    if len(form := league.form(team_id)) > WINDOW:
        charts.append(form_chart(league.every.dataset, form, incomplete(own)))
    else:
        notes.append(f"Rolling xG needs {WINDOW + 1} of the team's matches, with dates and both teams' shots.")
    dataset = league.every.dataset
    headline, detail = _answer(own, ranked, len(teams))
    return Briefing(
        dataset,
        headline,
        " ".join(filter(None, [detail, _balance(league, team_id), incomplete(own) if own["held"] else ""])),
        notes + model_notes.of_model(league.every.rated),
        [*([tuple(charts)] if charts else []), *tables],
        f"Held-out xG from {league.every.rated.title}, with penalties. Expected points replay each "
        "match's shots with average finishers; a possession gives one goal at most.",
        scope_of(dataset, [league.competition], [league.season]),
        f"{own['team']}, {league.season}",
        [tuple(charts), *((replace(table, first_rows=_MOST_TEAMS),) for table in tables)],
    )


def form_chart(dataset: Dataset, form: pd.DataFrame, warning: str) -> Chart:
    caption = f"Dots are matches, and lines the mean of the last {WINDOW}. {warning}"
    figure = rolling_xg(form, team_colours.of(dataset, form["team_id"].iloc[0]))
    return Chart(f"{form['team'].iloc[0]}: rolling xG", figure, caption.strip())


def without_own_goals(sides: pd.DataFrame, what: str) -> list[str]:
    if not sides["own_goals_unknown"].any():
        return []
    return [f"These files have shots but neither a score sheet nor own goals, which could change {what}."]


def against_expected(team: pd.Series) -> str:
    """Of a row of `Season.teams`."""
    verdict = (
        "which luck alone could explain" if abs(team["above"]) <= team["luck"] else "too many to put down to luck alone"
    )
    return (
        f"That is {abs(team['above']):.1f} points {'more' if team['above'] >= 0 else 'fewer'} than expected, "
        f"{verdict} (luck is usually worth up to {team['luck']:.1f} either way)."
    )


def incomplete(covered: pd.Series) -> str:
    if not covered["lacking"]:
        return ""
    if covered["listed"]:
        return f"The data has only {covered['held']} of their {covered['due']} matches."
    return f"The data has {covered['held']} of their matches in full, where {covered['due']} might be expected."


def _of_due(teams: pd.DataFrame) -> list[str]:
    return [f"{held} of {due} matches" for held, due in zip(teams["held"], teams["due"], strict=True)]


def _points_chart(teams: pd.DataFrame) -> Chart:
    low, high = (teams["expected_points"] + sign * teams["luck"] for sign in (-1, 1))
    rows = teams.assign(
        label=teams["team"], value=teams["points"], low=low.clip(lower=0), high=high.clip(upper=3 * teams["held"])
    )
    caption = "A dot inside its band could be down to luck. About one team in twenty falls outside by luck alone."
    return Chart(
        "Points against expected", ranges(rows, "Points", "Points won", "Expected, give or take luck"), caption
    )


def _answer(own: pd.Series, ranked: pd.DataFrame, teams: int) -> tuple[str, str]:
    if not own["held"]:
        return f"No match of {own['team']} has all of both teams' shots, so they have no expected points.", ""
    worth = f"worth {own['expected_points']:.1f} points from {count(own['held'], 'match', 'matches')}"
    place = ranked.index.get_loc(own.name) + 1 if own.name in ranked.index and len(ranked) > 2 else None
    among = f"{teams}" if teams == len(ranked) else f"the {len(ranked)} of {teams} teams whose matches are here"
    headline = f"{own['team']} have had chances {worth}" + (
        f", which ranks {ordinal(place)} of {among}." if place else "."
    )
    if pd.isna(own["points"]):
        return headline, ""
    return headline, f"They have {count(own['points'], 'point')} from those matches. {against_expected(own)}"


def _balance(league: Season, team_id: str) -> str:
    """The number that Home leads here with."""
    rows = xg_balance(league.sides[(league.sides["team_id"] == team_id) & league.sides["gap"].isna()])
    return "".join(
        (
            f"Chances created minus chances conceded come to {row.estimate:+.2f} xG a match (likely "
            f"{row.low:+.2f} to {row.high:+.2f})."
        )
        for row in rows.itertuples()
    )
