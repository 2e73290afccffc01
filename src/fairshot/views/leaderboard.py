"""Who finishes better than expected, and is it more than luck?"""

from collections.abc import Sequence

import pandas as pd

from fairshot.analysis.leaderboard import Leaderboard
from fairshot.charts import forest, shot_map
from fairshot.residual.intervals import Alternative
from fairshot.residual.verdicts import CLEAR, LUCK, SUGGESTIVE
from fairshot.views import caveats
from fairshot.views.view import Chart, Column, Table, View, provider_name, scope_of
from fairshot.views.wording import count, listed

_COLUMNS = [
    Column("name", "Player"),
    Column("team", "Team", width_px=150),
    Column("shots", "Shots", "%d", "Without penalties."),
    Column("goals", "Goals", "%d", "Without penalties."),
    Column("xg", "xG", "%.1f", "Expected goals: what an average finisher would score from these shots."),
    Column("gax", "GAX", "%+.1f", "Goals above expectation: goals minus xG."),
    Column(
        "rgax", "rGAX", "%+.1f", "GAX, corrected for what the xG model gets wrong about this player's kind of shots."
    ),
    Column("low", "Low", "%+.1f", "The lower end of the 95% interval for the goals that skill added."),
    Column("high", "High", "%+.1f", "The upper end of the 95% interval for the goals that skill added."),
    Column("p", "p", "%.3f", "How often an average finisher would stray this far by luck."),
    Column("q", "Adjusted p", "%.3f", "p, allowing for the number of players tested (Benjamini-Hochberg)."),
    Column("in_words", "Verdict", None, "Clear: holds up among all those tested. Suggestive: holds up taken alone."),
    Column("position", "Position"),
]
_BRIEF = ("name", "team", "shots", "goals", "xg", "rgax", "low", "high", "in_words")
_TRUTH = Column("true_rgax", "True value", "%+.1f", "The goals that skill really added. Only a simulation knows it.")
_WORDS = {
    (CLEAR, True): "Clearly above average",
    (CLEAR, False): "Clearly below average",
    (SUGGESTIVE, True): "Suggestive: above",
    (SUGGESTIVE, False): "Suggestive: below",
}
_STRENGTH = {SUGGESTIVE: "only suggestive", LUCK: "within the reach of luck"}
_CLAIMS = {Alternative.EITHER: "better or worse", Alternative.ABOVE: "better", Alternative.BELOW: "worse"}
_SIDES = {
    Alternative.EITHER: "Two-sided tests",
    Alternative.ABOVE: "One-sided tests for above average",
    Alternative.BELOW: "One-sided tests for below average",
}


def leaderboard(board: Leaderboard) -> View:
    players, notes = board.players, [*_choices(board), *caveats.of_leaderboard(board)]
    if players.empty:
        headline = (
            "No player matches these filters."
            if (board.tested["shots"] >= board.selection.min_shots).any()
            else "Nobody has enough shots to be judged."
        )
        return View(board.dataset, headline, notes=notes)
    rows = players.assign(in_words=[_in_words(player) for player in players.itertuples()])
    columns = [c for c in [*_COLUMNS, _TRUTH] if c.key in rows and rows[c.key].notna().any()]
    chart = Chart(
        "Finishing, with 95% intervals",
        forest.forest_plot(players, board.selection.alternative),
        "A line that crosses zero could belong to an average finisher.",
    )
    return View(
        board.dataset,
        *answer(board),
        notes,
        [chart, Table("Leaderboard", rows, columns, id_column="player_id", brief=_BRIEF)],
        _method(board),
        _scope(
            board, board.shown.teams, board.shown.positions, [f"players with {board.selection.min_shots} shots or more"]
        ),
    )


def answer(board: Leaderboard) -> tuple[str, str]:
    """The finding in a sentence, and how much to make of it."""
    players, tested = board.players, len(board.tested)
    clear = players[players["verdict"] == CLEAR]
    above, below = list(clear.loc[clear["rgax"] > 0, "name"]), list(clear.loc[clear["rgax"] < 0, "name"])[::-1]
    if board.selection.alternative == Alternative.BELOW:
        first, lead = players.iloc[-1], "is last"
    else:
        first, lead = players.iloc[0], "leads"
    findings = [
        f"{listed(names, 3)} clearly {'finishes' if len(names) == 1 else 'finish'} {how} than expected."
        for names, how in ((above, "better"), (below, "worse"))
        if names
    ]
    standing = f"{first['name']} {lead + ' with' if len(players) > 1 else 'is at'} {first['rgax']:+.1f} goals"
    if findings:
        headline = " ".join(findings)
        named = clear.loc[clear["rgax"].abs().idxmax()]
        detail = f"{named['name']} is at {named['rgax']:+.1f} goals ({_interval(named, board)})."
        if first["verdict"] != CLEAR:
            detail += f" {standing}, which is {_STRENGTH[first['verdict']]}."
    else:
        who = "nobody here is" if len(players) > 1 else "is not"
        headline = f"{standing}, but {who} clearly {_CLAIMS[board.selection.alternative]} than average."
        detail = (
            f"The interval is {_interval(first, board)}, which is {_STRENGTH[first['verdict']]}. "
            "Goals are rare: it usually takes several seasons to make anyone clear."
        )
    if tested >= 20:
        excluding = int((board.tested["verdict"] != LUCK).sum())
        detail += (
            f" Of {tested:,} players tested, {count(excluding, 'has', 'have')} an interval that leaves out zero; "
            f"luck alone would give up to about {0.05 * tested:.0f}."
        )
    return headline, detail


def player_shots(board: Leaderboard, player_id: str) -> View:
    player = board.tested.set_index("player_id").loc[player_id]
    return View(
        board.dataset,
        f"{player['name']}: {count(player['goals'], 'goal')} "
        f"from {count(player['shots'], 'shot')} worth {player['xg']:.1f} xG.",
        f"rGAX {player['rgax']:+.1f} ({_interval(player, board)}). {_in_words(player)}.",
        blocks=[
            Chart(
                "Shot map",
                shot_map.shot_map(board.shots_of(player_id), height=310),
                "A bigger marker is a better chance. Penalties are left out.",
            )
        ],
        scope=[*_scope(board), *_choices(board)],
    )


def _scope(board: Leaderboard, *narrowed_to: Sequence[str]) -> list[str]:
    return scope_of(board.dataset, board.selection.competitions, board.selection.seasons, *narrowed_to)


def _choices(board: Leaderboard) -> list[str]:
    """The settings that the page keeps folded away, which would otherwise change the numbers unseen."""
    chosen = board.selection
    words = [
        chosen.body_parts and f"only shots with: {listed([part.replace('_', ' ') for part in chosen.body_parts])}",
        chosen.first_day and f"from {chosen.first_day:%d %b %Y}",
        chosen.last_day and f"until {chosen.last_day:%d %b %Y}",
        chosen.provider_xg and "the provider's xG",
        chosen.alternative != Alternative.EITHER and _SIDES[chosen.alternative].lower(),
        board.shown.search.strip() and f"names with “{board.shown.search.strip()}”",
    ]
    return [f"In force: {'; '.join(str(word) for word in words if word)}."] if any(words) else []


def _in_words(player: pd.Series) -> str:
    words = _WORDS.get((player.verdict, player.low > 0), LUCK.capitalize())
    return f"{words} (against outside xG)" if player.alone else words


def _interval(player: pd.Series, board: Leaderboard) -> str:
    return {
        Alternative.EITHER: f"{player['low']:+.1f} to {player['high']:+.1f}",
        Alternative.ABOVE: f"at least {player['low']:+.1f}",
        Alternative.BELOW: f"at most {player['high']:+.1f}",
    }[board.selection.alternative]


def _method(board: Leaderboard) -> str:
    xg = (
        f"{provider_name(board.dataset)}'s own xG"
        if board.selection.provider_xg
        else f"held-out xG from model version {board.scored.pin.number}"
    )
    return (
        f"rGAX (Bajons and Kook) on {count(len(board.shots), 'non-penalty shot')}, with {xg}. "
        f"{_SIDES[board.selection.alternative]}, adjusted over {count(len(board.tested), 'player')}."
    )
