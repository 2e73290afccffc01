"""What is in this dataset, and what stands out? Each finding is in the words of the page that it leads to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from fairshot.analysis import fixtures, overview
from fairshot.analysis.action_values import valued
from fairshot.analysis.contents import Contents, contents
from fairshot.analysis.dataset import Dataset
from fairshot.analysis.keepers import keepers
from fairshot.analysis.leaderboard import leaderboard
from fairshot.analysis.match import match_story
from fairshot.analysis.model_quality import model_quality
from fairshot.analysis.shortlist import Wanted, pool
from fairshot.analysis.value_tables import Choice, Shown, ValueTables
from fairshot.charts.forest import Scale, forest_plot
from fairshot.errors import NeedsData
from fairshot.tables import Has
from fairshot.views import action_values, caveats, data, match, season, shortlist, xg_model
from fairshot.views import keepers as keeper_views
from fairshot.views import leaderboard as shooter_views
from fairshot.views.view import Chart, View
from fairshot.views.wording import count, listed

_ENDS = (5, 3)  # rows from the top and the bottom of a list


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    notes: Sequence[str] = ()
    chart: Chart | None = None
    address: Mapping[str, str] = field(default_factory=dict)  # the settings under which its page shows it


@dataclass(frozen=True)
class Topic:
    question: str
    page: str  # the file in pages/ that has the evidence
    link: str
    find: Callable[[Dataset], Finding]  # raises NeedsData where the dataset has nothing to say
    needs: Sequence[Has] = ()
    address: Mapping[str, str] = field(default_factory=dict)
    costly: bool = False  # takes a job that nothing else here needs, so it waits to be asked for


def summary(held: Contents) -> View:
    matches = held.matches
    seasons = sorted(set(matches["season"]))
    span = listed(seasons) if len(seasons) < 3 else f"{seasons[0]} to {seasons[-1]}"
    return View(
        held.dataset,
        f"{listed(sorted(set(matches['competition'])))}, {span}: {count(len(matches), 'match', 'matches')}.",
        notes=caveats.of_contents(held),
        blocks=[data.key_figures(held)],
    )


def with_findings(view: View, found: Sequence[tuple[Topic, Finding]]) -> View:
    """As one view, for a report."""
    words = [" ".join(filter(None, [topic.question, it.headline, it.detail, *it.notes])) for topic, it in found]
    return replace(
        view,
        notes=[*view.notes, *words],
        blocks=[*view.blocks, *(finding.chart for _, finding in found if finding.chart)],
        method="On held-out xG. Players' numbers leave out penalties; teams' include them. Intervals are 95%.",
    )


def _teams(dataset: Dataset) -> Finding:
    found = overview.balance(dataset)
    if len(teams := found.teams) < 2:
        raise NeedsData(f"It takes two teams with {overview.LEAST_MATCHES} matches each.")
    first, near = teams.iloc[0], int((teams["estimate"][1:] >= teams["low"].iloc[0]).sum())
    hover = [
        f"{row.estimate:+.2f} ({row.low:+.2f} to {row.high:+.2f}) in {row.matches} matches"
        for row in teams.itertuples()
    ]
    rows = teams.assign(label=teams["name"], hover=hover).reset_index()
    figure = forest_plot(rows, Scale("team_id", "estimate", "xG for minus xG against, a match"), ends=_ENDS)
    return Finding(
        f"{first['name']} have the best balance of chances: {first['estimate']:+.2f} xG a match.",
        f"That is of {count(len(teams), 'team')} with {overview.LEAST_MATCHES} matches or more in {found.competition}, "
        f"{found.season}. The interval is {first['low']:+.2f} to {first['high']:+.2f}"
        + f", which takes in {count(near, 'other team')}" * bool(near)
        + ". Whom they met is not allowed for.",
        chart=Chart("Teams by their chances", figure),
        address={"club": first["name"]},
    )


def _finishing(dataset: Dataset) -> Finding:
    board = leaderboard(dataset)
    if board.players.empty:
        return Finding("Nobody has enough shots to be judged yet.")
    chart = shooter_views.finishing_chart(board, shooter_views.described(board), _ENDS)
    return Finding(*shooter_views.answer(board), caveats.of_comparison(board), chart)


def _newest_match(dataset: Dataset) -> Finding:
    team_id = fixtures.usual_team(dataset)
    side = match_story(dataset, fixtures.newest(dataset, team_id), team_id).side
    return Finding(*match.answer(side), season.without_own_goals(side.to_frame().T, "the score"))


def _model(dataset: Dataset) -> Finding:
    quality = model_quality(dataset)
    return Finding(*xg_model.answer(quality), caveats.of_model(quality.scored))


def _files(dataset: Dataset) -> Finding:
    return Finding(data.score_check(contents(dataset)))


def _chances(dataset: Dataset) -> Finding:
    players = pool(dataset)
    by = next(iter(players.measures.values()))
    ranked = shortlist.in_order(players, Wanted(), by).dropna(subset=by.key)
    if ranked.empty:
        raise NeedsData("Nobody has played enough.")
    seasons = f"In {listed(sorted(set(players.seasons['season'])))}."
    return Finding(*shortlist.answer(ranked, by), [seasons, *[shortlist.LEAGUES] * (len(players.seasons) > 1)])


def _keepers(dataset: Dataset) -> Finding:
    board = keepers(dataset)
    if board.players.empty:
        raise NeedsData("No keeper has faced enough shots.")
    return Finding(*keeper_views.answer(board), keeper_views.notes(board))


def _threat(dataset: Dataset) -> Finding:
    found = ValueTables(valued(dataset, "xt"), Choice())
    if (rows := found.players(Shown())).empty:
        raise NeedsData("Nobody has played enough.")
    headline, detail = action_values.answer(found, "player", rows)
    return Finding(headline, f"{detail} {found.valued.method.meaning}", action_values.notes(found))


TOPICS = (
    Topic("Which teams get the better chances?", "matches", "See their season", _teams, address={"tab": "Season"}),
    Topic("Who finishes better than expected?", "leaderboard", "See the leaderboard", _finishing),
    Topic("What happened in the newest match?", "matches", "See the match", _newest_match),
    Topic("Can the xG be trusted?", "xg_model", "See the xG model", _model),
    Topic("Were the files read right?", "data", "See the data, or upload your own", _files),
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
