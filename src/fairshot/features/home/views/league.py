"""What is in this dataset, and what stands out? Each finding is in the words of the page that it leads to."""

from collections.abc import Iterable, Sequence

from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis.action_values import valued
from fairshot.features.action_values.analysis.value_tables import Choice, Shown, ValueTables
from fairshot.features.action_values.views import action_values
from fairshot.features.data.analysis.contents import Contents, contents
from fairshot.features.data.views import data
from fairshot.features.finishing.analysis.keepers import keepers
from fairshot.features.finishing.analysis.leaderboard import leaderboard
from fairshot.features.finishing.views import board_notes
from fairshot.features.finishing.views import keepers as keeper_views
from fairshot.features.finishing.views import leaderboard as shooter_views
from fairshot.features.home.analysis import league as analysis
from fairshot.features.home.views.topics import Finding, Topic
from fairshot.features.recruitment.analysis.shortlist import Wanted, pool
from fairshot.features.recruitment.views import shortlist
from fairshot.features.season import views as season
from fairshot.features.season.analysis.season import LEAST_MATCHES
from fairshot.features.xg.analysis.model_quality import model_quality
from fairshot.features.xg.views import model_notes, xg_model
from fairshot.needs import Has
from fairshot.presentation.charts.forest import Scale, forest_plot
from fairshot.presentation.view import Chart, Digest, View
from fairshot.presentation.wording import close_behind, count, listed
from fairshot.tables import UNKNOWN_COMPETITION, UNKNOWN_SEASON

_ENDS = (5, 3)  # rows from the top and the bottom of a list


def summary(held: Contents) -> View:
    matches = held.matches
    where, held_matches = _where(matches["competition"], matches["season"]), count(len(matches), "match", "matches")
    return View(
        held.dataset,
        f"{where}: {held_matches}." if where else f"The data holds {held_matches}.",
        notes=data.contents_notes(held),
        blocks=[data.key_figures(held)],
    )


def of_totals(held: Contents) -> View:
    totals = held.totals
    where, rows = _where(totals["competition"], totals["season"]), count(totals["rows"].sum(), "row")
    return View(
        held.dataset,
        f"{where}: {rows} of totals." if where else f"The data holds {rows} of totals.",
        "The KPIs page compares them fairly, once possession is taken out. The other pages need shots.",
    )


def with_findings(view: View, findings: Sequence[tuple[Topic, Finding]]) -> Digest:
    """As one view, for a report."""
    return Digest(
        view.dataset,
        view.headline,
        notes=view.notes,
        blocks=view.blocks,
        method="On held-out xG. Players' numbers leave out penalties; teams' include them. Intervals are 95%.",
        answers={topic.question: finding.view(view.dataset) for topic, finding in findings},
    )


def _where(competitions: Iterable[str], seasons: Iterable[str]) -> str:
    """Empty if the files name neither."""
    named, years = sorted(set(competitions)), sorted(set(seasons))
    named, years = [] if named == [UNKNOWN_COMPETITION] else named, [] if years == [UNKNOWN_SEASON] else years
    span = listed(years) if len(years) < 3 or UNKNOWN_SEASON in years else f"{years[0]} to {years[-1]}"
    return ", ".join(filter(None, [listed(named, 6), span]))


def _teams(dataset: Dataset) -> Finding:
    balance = analysis.balance(dataset)
    if len(teams := balance.teams) < 2:
        raise NeedsData(f"It takes two teams with {LEAST_MATCHES} matches each, and both sides' shots.")
    first, near = teams.iloc[0], int((teams["estimate"][1:] >= teams["low"].iloc[0]).sum())
    hover = [
        f"{row.estimate:+.2f} ({row.low:+.2f} to {row.high:+.2f}) in {row.matches} matches"
        for row in teams.itertuples()
    ]
    rows = teams.assign(label=teams["name"], hover=hover).reset_index()
    figure = forest_plot(rows, Scale("team_id", "estimate", "xG for minus against, a match"), ends=_ENDS)
    where = _where([balance.competition], [balance.season])
    whole = fixtures.covered(dataset, balance.sides, balance.sides["gap"].isna()).loc[first.name]
    last = balance.sides.loc[balance.sides["team_id"] == first.name, "match_id"].iloc[-1]
    return Finding(
        f"{first['name']} have the best balance of chances{f' in {where}' * bool(where)}: "
        f"{first['estimate']:+.2f} xG a match, created minus conceded.",
        close_behind(f"{first['low']:+.2f}", f"{first['high']:+.2f}", near, "team"),
        [
            f"Of {count(len(teams), 'team')} with {LEAST_MATCHES} matches or more. This does not allow for "
            f"the strength of their opponents. {season.incomplete(whole)}".strip()
        ],
        Chart("Teams by their chances", figure),
        {"team": str(first.name), "match": last},
    )


def _finishing(dataset: Dataset) -> Finding:
    board = leaderboard(dataset)
    if board.players.empty:
        raise NeedsData(f"Nobody has the {board.selection.min_shots} shots that it takes. Add matches.")
    chart = shooter_views.finishing_chart(board, shooter_views.described(board), _ENDS)
    return Finding(*shooter_views.answer(board), [*_over(dataset), *board_notes.of_comparison(board)], chart)


def _over(dataset: Dataset) -> list[str]:
    """Other cards are of one season, so one that is of them all says so."""
    seasons = dataset.table("matches")["season"].nunique()
    return [f"Of {seasons} seasons together."] * (seasons > 1)


def _model(dataset: Dataset) -> Finding:
    quality = model_quality(dataset)
    return Finding(*xg_model.answer(quality), model_notes.of_model(quality.scored))


def _files(dataset: Dataset) -> Finding:
    return Finding(data.score_check(contents(dataset)))


def _chances(dataset: Dataset) -> Finding:
    players = pool(dataset)
    by = next(iter(players.measures.values()))
    ranked = shortlist.in_order(players, Wanted(), by).dropna(subset=by.key)
    if ranked.empty:
        raise NeedsData("Nobody has played enough. Add matches.")
    where = _where(players.seasons["competition"], players.seasons["season"])
    notes = [f"Without penalties{f', in {where}' * bool(where)}.", *shortlist.of_minutes(players)]
    return Finding(*shortlist.answer(ranked, by), notes + [shortlist.LEAGUES] * (len(players.seasons) > 1))


def _keepers(dataset: Dataset) -> Finding:
    board = keepers(dataset)
    if board.players.empty:
        raise NeedsData(
            f"No keeper has faced the {board.selection.min_shots} shots on target that it takes. Add matches."
        )
    return Finding(*keeper_views.answer(board), [*_over(dataset), *keeper_views.notes(board)])


def _threat(dataset: Dataset) -> Finding:
    sums = ValueTables(valued(dataset, "xt"), Choice())
    if (rows := sums.players(Shown())).empty:
        raise NeedsData("Nobody has played enough. Add matches.")
    headline, detail = action_values.answer(sums, "player", rows)
    return Finding(headline, f"{detail} {sums.valued.method.meaning}", [*_over(dataset), *action_values.notes(sums)])


TOPICS = (
    Topic("Which teams get the better chances?", "matches", "See their season", _teams, address={"tab": "Season"}),
    Topic("Who finishes better than expected?", "leaderboard", "See the leaderboard", _finishing),
    Topic("Can the xG be trusted?", "xg_model", "See the xG model", _model),
    Topic("Were the files read right?", "data", "See the data", _files),
    Topic("Who gets the best chances?", "shortlist", "See the shortlist", _chances, [Has.OUTCOMES], costly=True),
    Topic(
        "Who saves more than expected?",
        "leaderboard",
        "See the keepers",
        _keepers,
        [Has.OUTCOMES, Has.PLACEMENT],
        {"tab": "Keepers"},
        costly=True,
    ),
    Topic(
        "Who moves the ball into danger?",
        "action_values",
        "See the action values",
        _threat,
        [Has.ALL_EVENTS],
        costly=True,
    ),
)
