"""What do they do at set pieces, and how do they defend them?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from fairshot import tables
from fairshot.features.set_pieces import charts
from fairshot.features.set_pieces.analysis import SetPieces
from fairshot.features.team_style.analysis.teams import Team
from fairshot.features.team_style.views import claims, panels
from fairshot.features.xg.analysis import xg
from fairshot.features.xg.views import model_notes
from fairshot.methods.style.set_pieces import KINDS, LONG_THROW_M, TARGETS
from fairshot.presentation.view import (
    BAR,
    EVERYTHING,
    PLAYER,
    SUMMARY,
    TEAM,
    Block,
    Briefing,
    Chart,
    Column,
    Parts,
    Point,
    Points,
    Table,
    in_parts,
)
from fairshot.presentation.wording import count, listed
from fairshot.questions import Question, these

_KINDS = {
    "corner": "Corners",
    "free_kick": "Free kicks into the box",
    "long_throw": "Long throws",
    "direct": "Direct free kicks",
}
_TARGETS = {"near_post": "the near post", "central": "the middle", "far_post": "the far post"}
_SWINGS = {"inswinging": "In", "outswinging": "Out", "straight": "Straight"}
_COUNTS = {
    it.key: it
    for it in (
        Column("taken", "Taken", "%d", bar=BAR),
        Column("short", "Short", "%d"),
        Column("near_post", "Near post", "%d", "Into the box, on the taker's side of the posts."),
        Column("central", "Middle", "%d"),
        Column("far_post", "Far post", "%d"),
        Column("attack", "First contact: attack", "%d", "An attacker had the next touch."),
        Column("defence", "First contact: defence", "%d"),
        Column("shots", "Shots", "%d", "Within 15 seconds, while the attackers kept the ball."),
        Column("xg", "xG", "%.2f"),
        Column("goals", "Goals", "%d", "Without own goals."),
    )
}
_OUTCOMES = ("taken", "attack", "defence", "shots", "xg", "goals")
_WORDS = {"what": "Set piece", "team": "Team", "side": "From", "taker": "Taker", "swing": "Swing"}
_LINKS = {"team": TEAM, "taker": PLAYER, "player": PLAYER}
_GUESSED = "Where the files do not give the swing, it is inferred from the kicking foot or the taker's stronger one."


PARTS: Parts[SetPieces] = {
    SUMMARY: lambda own, _: [
        corner_maps(own, False),
        (summary(own, False), summary(own, True)),
        tuple(claims.traits(own.team, own.habits, "Compared with the league", 4)),
    ],
    "Their corners": lambda own, _: [tuple(routines(own, False))],
    "Corners against": lambda own, _: [corner_maps(own, True), tuple(routines(own, True))],
    "First contact": lambda own, _: [(*_first_to_it(own, False), *_first_to_it(own, True))],
    "Free kicks and long throws": lambda own, _: [(*_others_map(own, False), *_others_map(own, True)), *_others(own)],
    "Penalties": lambda own, _: [tuple(penalties(own, False)), tuple(penalties(own, True))],
    "In numbers": lambda own, _: [(claims.every_measure(own.team, own.habits, "Every measure"),)],
}


def set_pieces(own: SetPieces, shown: str = EVERYTHING) -> Briefing:
    team, notes = own.team, claims.notes(own.team)
    rows = in_parts(PARTS, own, notes, shown)
    return Briefing(
        team.dataset,
        claims.headline(team, own.habits, "their set pieces"),
        "",
        notes + model_notes.of_model(xg.rated(team.dataset)),
        rows,
        f"Held-out xG from {xg.rated(team.dataset).title}. Left and right are the attacker's. {claims.METHOD}",
        [claims.scope(team)],
        f"Set pieces: {team.name}",
        rows,
        None if shown == EVERYTHING else partial(set_pieces, own),
    )


def summary(own: SetPieces, against: bool) -> Points:
    team, points = own.team, []
    corners = own.of("corner", against=against)
    if len(corners):
        text = f"They {'faced' if against else 'took'} {count(len(corners), 'corner')}, {_came_of(own, corners)}."
        points.append(Point(text, these("Corners", corners["action_id"])))
    for side, taken in () if against else corners[corners["side"] != "unknown"].groupby("side"):
        points.append(Point(_routine(team, str(side), taken), these(f"Corners from the {side}", taken["action_id"])))
    theirs = corners[corners["contact"] == ("defence" if against else "attack")]
    if theirs["first_id"].count():
        crossed = count((corners["target"] != "short").sum(), "crossed corner")
        text = (
            f"They won first contact at {len(theirs)} of {crossed}: most often {claims.most(team, theirs['first_id'])}."
        )
        points.append(Point(text, these("First contacts at corners", theirs["action_id"])))
    for kind, (one, several) in {
        "free_kick": ("free kick into the box", "free kicks into the box"),
        "long_throw": ("long throw", None),
    }.items():
        if len(taken := own.of(kind, against=against)):
            by = (
                ""
                if against or taken["player_id"].count() < 3
                else f" The main taker is {claims.most(team, taken['player_id'], 1)}."
            )
            text = f"{count(len(taken), one, several)}, {_came_of(own, taken)}.{by}"
            points.append(Point(text, these(_KINDS[kind], taken["action_id"])))
    title = "Set pieces against them" if against else "Their set pieces"
    if not points and not all(map(team.records, KINDS.values())):
        return Points(title, [Point("The files do not say which passes were set pieces.")])
    return Points(title, points or [Point("There were no corners, long throws or free kicks into the box.")])


def _came_of(own: SetPieces, taken: pd.DataFrame) -> str:
    if (shots := own.shots[own.shots["origin"].isin(taken.index)]).empty:
        return "without a shot"
    goals = (shots["result"] == "success").sum()
    scored = count(goals, "goal") if goals else "no goal"
    return f"leading to {count(len(shots), 'shot')}, {shots['xg'].sum():.1f} xG and {scored}"


def _routine(team: Team, side: str, taken: pd.DataFrame) -> str:
    swings, targets = taken["swing"].value_counts(), taken["target"].value_counts()
    parts = [f"{times} {swing}" for swing, times in swings[:1].items()]
    parts += [f"{times} to {_TARGETS[target]}" for target, times in targets[targets.index.isin(TARGETS)][:2].items()]
    parts += [f"{targets['short']} short"] if "short" in targets else []
    by = f", by {takers}" if (takers := claims.most(team, taken["player_id"], 2)) else ""
    return f"{len(taken)} from the {side}{by}" + (f": {listed(parts)}." if parts else ".")


def corner_maps(own: SetPieces, against: bool) -> tuple[Chart, ...]:
    maps = []
    for side in ("left", "right"):
        taken = own.of("corner", against=against).query("side == @side")
        if taken["end_x"].count():
            title = f"Corners against, from the attacker's {side}" if against else f"Corners from their {side}"
            figure = charts.deliveries(claims.told(own.team, taken), panels.colour(own.team, against), 78)
            caption = f"Where {count(len(taken), 'corner')} came down. A larger mark led to a shot."
            maps.append(Chart(title, figure, caption, clips=these(title, taken["action_id"]), door=panels.one_action))
    return tuple(maps)


def routines(own: SetPieces, against: bool) -> list[Table]:
    corners = _named(own.team, own.of("corner", against=against))
    corners = corners.assign(
        side=corners["side"].str.capitalize(),
        swing=corners["swing"].map(_SWINGS).astype("str").mask(corners["target"] == "short", "Short"),
    )
    by, title = (
        (["side", "swing"], "Corners against, by side and swing")
        if against
        else (["side", "taker", "swing"], "Corner routines")
    )
    return _table(own, title, corners, by, list(_COUNTS), _GUESSED * bool(corners["guessed"].any()))


def in_match(own: SetPieces) -> list[Table]:
    """Both teams'."""
    side = own.team.matches.iloc[0]
    taken = _named(own.team, own.taken)
    taken["team"] = (taken["team_id"] == side["team_id"]).map({True: side["team"], False: side["opponent"]})
    return _table(own, "Set pieces", taken, ["what", "team"], _OUTCOMES)


def _others(own: SetPieces) -> list[tuple[Block, ...]]:
    kinds, caption = list(KINDS)[1:], f"A long throw goes at least {LONG_THROW_M} m, into the box."
    ours, theirs = (_named(own.team, own.of(*kinds, against=it)) for it in (False, True))
    return [
        tuple(_table(own, "Their free kicks and long throws", ours, ["what", "taker"], _OUTCOMES, caption)),
        tuple(_table(own, "Free kicks and long throws against", theirs, ["what"], _OUTCOMES)),
    ]


def _others_map(own: SetPieces, against: bool) -> list[Chart]:
    if (taken := own.of("free_kick", "long_throw", against=against)).empty:
        return []
    title = "Deliveries against them" if against else "Their deliveries"
    figure = charts.deliveries(claims.told(own.team, taken), panels.colour(own.team, against), 55, lines=True)
    caption = f"Free kicks and long throws into the box: {len(taken)}. A larger mark led to a shot."
    return [Chart(title, figure, caption, clips=these(title, taken["action_id"]), door=panels.one_action)]


def _first_to_it(own: SetPieces, against: bool) -> list[Table]:
    """Always of the team's own players."""
    taken = own.of(*KINDS, against=against)
    met = taken[(taken["contact"] == ("defence" if against else "attack")) & taken["first_id"].notna()]
    met = met.assign(player=met["first_id"].map(own.team.names(met["first_id"])))
    title = "Who defends the first ball" if against else "Who attacks the first ball"
    counts = ["taken", "shots"] if against else ["taken", "shots", "xg", "goals"]
    caption = "At corners, free kicks and long throws. The shots are all that followed, whoever took them."
    return [
        replace(
            it,
            columns=[replace(c, label="First contacts") if c.key == "taken" else c for c in it.columns],
            first_rows=8,
        )
        for it in _table(own, title, met, ["player"], counts, caption)
    ]


def penalties(own: SetPieces, against: bool) -> list[Block]:
    if (kicks := own.penalties(against)).empty:
        return []
    kicks = kicks.assign(
        action_id=kicks["shot_id"], who="Opponents" if against else kicks["player"].fillna("Not named")
    )
    parts = {"taken": kicks, "goals": kicks[kicks["goal"] == 1]}
    parts |= {
        third: kicks[kicks["placed"] == third] for third in ("left", "middle", "right") if kicks["placed"].count()
    }
    rows = pd.DataFrame({key: it["who"].value_counts() for key, it in parts.items()}).fillna(0)
    rows = rows.sort_values("taken", ascending=False, kind="stable").rename_axis("who").reset_index()

    def column(key: str) -> Column:
        def door(row: pd.Series) -> Question | None:
            return these("Penalties", parts[key].loc[parts[key]["who"] == row["who"], "action_id"])

        return Column(key, "Scored" if key == "goals" else key.capitalize(), "%d", door=door)

    title = "Penalties against" if against else "Penalty takers"
    caption = (
        "Left and right as the taker sees it. "
        + "All that their players have taken in the data, for any team. " * (not against)
    )
    table = Table(
        title,
        rows,
        [Column("who", "Taker", link=PLAYER), *map(column, parts)],
        caption + "A handful of penalties does not prove a habit.",
    )
    if (placed := kicks.dropna(subset=["end_y", "end_z"])).empty:
        return [table]
    coarse = tables.provider_of(placed["shot_id"]).isin(tables.COARSE_PLACEMENT).any()
    caption = "Seen from the spot." + " The files give only the part of the goal." * bool(coarse)
    figure = charts.goal_mouth(placed, panels.colour(own.team, against))
    title = "Where penalties against them went" if against else "Where their penalties went"
    return [Chart(title, figure, caption, clips=these(title, placed["action_id"]), door=panels.one_action), table]


def _named(team: Team, taken: pd.DataFrame) -> pd.DataFrame:
    takers = taken["player_id"].map(team.names(taken["player_id"])).astype("str")
    return taken.assign(taker=takers, what=taken["kind"].map(_KINDS))


def _table(
    own: SetPieces, title: str, taken: pd.DataFrame, by: list[str], keys: Sequence[str], caption: str = ""
) -> list[Table]:
    """A row for each group. The commonest comes first, unless teams stand side by side."""
    if taken.empty:
        return []
    taken = taken.assign(group=taken.groupby(by, dropna=False).ngroup())
    groups = taken["group"]
    parts = {
        key: it.assign(group=it["origin"].map(groups)) if "origin" in it else it
        for key, it in own.counted(taken).items()
    }
    rows = pd.DataFrame({key: it["group"].value_counts() for key, it in parts.items()})
    rows = rows.assign(xg=parts["shots"].groupby("group")["xg"].sum()).fillna(0)
    rows = (
        rows.join(taken.drop_duplicates("group").set_index("group")[[*by, "kind"]]).rename_axis("group").reset_index()
    )
    if by[0] == "what":
        rows.loc[rows["kind"] == "direct", ["attack", "defence"]] = float("nan")
    rows = rows.sort_values("taken", ascending=False, kind="stable")
    rows = rows.sort_values(by, kind="stable") if "team" in by else rows

    def opened(column: Column) -> Column:
        part = parts["shots" if column.key == "xg" else column.key]
        return replace(column, door=lambda row: these(title, part.loc[part["group"] == row["group"], "action_id"]))

    columns = [
        *(Column(key, _WORDS.get(key, "Player"), link=_LINKS.get(key)) for key in by),
        *(opened(_COUNTS[key]) for key in keys),
    ]
    return [Table(title, rows, columns, caption, first_rows=10)]
