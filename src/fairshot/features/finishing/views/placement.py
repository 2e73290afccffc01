"""Is a finisher's record in the placing of the shots, or in what happened to them afterwards?"""

from fairshot.features.finishing.analysis.placement import Placement
from fairshot.features.finishing.charts import paired
from fairshot.features.finishing.views import keepers, ranking
from fairshot.presentation import doors
from fairshot.presentation.view import PLAYER, TEAM, Bar, Chart, Column, Table, View, scope_of
from fairshot.presentation.wording import count, told_apart

_DRAWN = 18
_COLUMNS = [
    Column("name", "Player", link=PLAYER),
    Column("team", "Team", link=TEAM),
    Column("shots", "Shots", "%d", "Without penalties."),
    Column("goals", "Goals", "%d"),
    Column("xg", "xG", "%.1f", "What the chances were worth before the strike."),
    Column("xgot", "Post-shot xG", "%.1f", "What they were worth once placed. A miss or a block is worth nothing."),
    Column("gax", "Goals minus xG", "%+.1f", "The two parts together."),
    Column(
        "placement",
        "Placement",
        "%+.1f",
        "Post-shot xG minus xG: what hitting the target, and where, added.",
        bar=Bar(ends=("placement_low", "placement_high")),
    ),
    Column("placement_low", "Placement, low", "%+.1f", "The lower end of its likely range (95%).", technical=True),
    Column("placement_high", "Placement, high", "%+.1f", "The upper end of its likely range (95%).", technical=True),
    Column(
        "after",
        "Keeper, power and luck",
        "%+.1f",
        "Goals minus post-shot xG.",
        bar=Bar(ends=("after_low", "after_high")),
    ),
    Column("after_low", "The rest, low", "%+.1f", "The lower end of its likely range (95%).", technical=True),
    Column("after_high", "The rest, high", "%+.1f", "The upper end of its likely range (95%).", technical=True),
]


def placement(split: Placement) -> View:
    players, chosen = split.players, split.selection
    notes = [*ranking.in_force(chosen, split.shown), *keepers.of_model(split.on_target)]
    if not split.deflected:
        notes.append(
            "Deflected shots are left out. xG still allows for the odd deflection, so placement reads a little low."
            if split.shots["deflected"].count()
            else "These files do not say which shots were deflected, so none is left out."
        )
    if players.empty:
        return View(split.dataset, "No player matches these filters.", notes=notes)
    first = players.iloc[0]
    drawn = players.head(_DRAWN)
    parts = (
        drawn[["placement", "after"]]
        .set_axis(["Placement", "Keeper, power and luck"], axis=1)
        .set_axis(told_apart(drawn["name"]))
    )
    beyond = int(((players["placement_low"] > 0) | (players["placement_high"] < 0)).sum())
    return View(
        split.dataset,
        (
            f"{first['name']} has gained most from where they put their shots: {first['placement']:+.1f} goals "
            f"(likely {first['placement_low']:+.1f} to {first['placement_high']:+.1f})."
        ),
        (
            f"Keepers, shot power and luck add {first['after']:+.1f}, for {first['gax']:+.1f} goals above xG in "
            f"all. Of {count(len(players), 'player')}, {count(beyond, 'looks', 'look')} better or worse than "
            f"average at placing shots; luck alone would make about {0.05 * len(players):.0f} look so."
        ),
        notes,
        [
            Chart(
                "Finishing in two parts",
                paired.paired_dots(parts, "Goals added", 24),
                "The players who placed their shots best.",
            ),
            Table(
                "Placement",
                players,
                doors.to_shots(_COLUMNS, split.dataset, doors.by(split.shots, "player_id")),
                id_column="player_id",
                brief=("name", "shots", "gax", "placement", "after"),
            ),
        ],
        f"Plain sums over {count(len(split.shots), 'non-penalty shot')}, which take the held-out xG and xGOT as right. "
        "The intervals do not allow for the number of players.",
        scope_of(split.dataset, chosen.competitions, chosen.seasons, split.shown.teams, split.shown.positions),
    )
