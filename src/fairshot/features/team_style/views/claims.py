"""Measures in a coach's words, each with the door to its actions."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from fairshot import match_clock
from fairshot.datasets import fixtures
from fairshot.features.season.views import incomplete
from fairshot.features.team_style.analysis.teams import Team
from fairshot.methods.style import comparison
from fairshot.methods.style.measures import MEASURES, Measure
from fairshot.methods.team.coverage import LEAGUE_MATCHES
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.view import BLANK, Column, Point, Points, Table
from fairshot.presentation.wording import count, listed, ordinal
from fairshot.questions import Step

NO_LEAGUE = (
    f"Saying what is unusual needs a league to compare with: {LEAGUE_MATCHES} matches between other teams in "
    "that season, with all "
    "their events, and not mostly one club's."
)
METHOD = (
    "A habit is called clear if it differs both from the league and from what an average team would do "
    "against the same opponents, at the same grounds and scores, by more than teams vary from match to match. That "
    "allows for the number of measures (Benjamini-Hochberg). A challenge is a tackle, an interception or a foul."
)
MAY_BE_CHANCE = "This may be chance."
_RESTED_ON = {
    **{"corner": "corners", "free_kick": "free kicks", "goalkick": "goal kicks", "throw_in": "throw-ins"},
    **{"cross": "crosses", "tackle": "tackles", "interception": "interceptions", "foul": "fouls"},
}
_PARTICLES = {"al", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el", "la", "le", "ter", "van", "von"}
_ADD_ONS = {"jr", "jr.", "junior", "júnior", "filho", "neto", "ii", "iii"}


def value(measure: Measure, number: float) -> str:
    return BLANK if pd.isna(number) else format(number, f"z{measure.style}")


def amount(measure: Measure, number: float) -> str:
    return f"{value(measure, number)} {measure.unit}"


def figure(measure: Measure, number: float) -> str:
    """After its label, which may say all that the unit would."""
    return f"{measure.label}: {(value if measure.bare else amount)(measure, number)}"


def habit(key: str, z: float) -> str:
    """Follows "they"."""
    return MEASURES[key].high if z > 0 else MEASURES[key].low


def with_clips(team: Team, measure: Measure, text: str, state: str = "") -> Point:
    """The sentence ends with the number of actions that its door opens."""
    number, noun = team.actions(measure, state), measure.shown.noun
    first, _, rest = noun.partition(" ") if noun.split()[0].endswith("s") else (noun, "", "")
    said = f"{number:,} {noun}" if number != 1 else f"just one of the {first} {rest}".strip()
    return Point(f"{text} ({said}).", team.clips(measure, state) if number else None)


def trait(team: Team, key: str, row: pd.Series) -> Point:
    measure, way = MEASURES[key], 1 if row["z"] > 0 else -1
    rank = 1 + int((way * team.peers[key].drop(team.team_id, errors="ignore") >= way * row["value"]).sum())
    end = "highest" if way > 0 else "lowest"
    place = "" if rank > 3 else f"; the {end if rank == 1 else f'{ordinal(rank)} {end}'} in the league"
    against = f"against the league's {value(measure, row['league'])}"
    point = with_clips(team, measure, f"They {habit(key, way)}: {amount(measure, row['value'])}, {against}{place}")
    return point if row["clear"] else Point(f"{point.text} {MAY_BE_CHANCE}", point.clips)


def stated(team: Team, *keys: str) -> list[Point]:
    """Each as a habit if it is one, and otherwise just as a figure."""
    points = []
    for key, row in comparison.of_measures(team.style, keys).iterrows():
        measure = MEASURES[key]
        if row["clear"]:
            points.append(trait(team, key, row))
            continue
        league = (
            f", not clearly different from the league's {value(measure, row['league'])}" if pd.notna(row["z"]) else ""
        )
        points.append(with_clips(team, measure, figure(measure, row["value"]) + league))
    return points


def standing_out(team: Team, table: pd.DataFrame, most: int) -> list[str]:
    return comparison.leading(team.league, table.loc[table["clear"], "z"], most)


def traits(team: Team, table: pd.DataFrame, title: str, most: int, least: int = 0) -> list[Points]:
    """Those that are more than chance; and to make up the `least`, those that would be if taken alone."""
    keys = standing_out(team, table, most)
    alone = table[(table["p"] < 0.05) & ~table["clear"]]
    keys += comparison.leading(team.league, alone["z"], least - len(keys))
    points = [trait(team, key, table.loc[key]) for key in keys]
    return (
        [Points(title, points, "Each is a clear difference from the league, unless it says that it may be chance.")]
        if points
        else []
    )


def headline(team: Team, table: pd.DataFrame, about: str = "how they play") -> str:
    if keys := standing_out(team, table, 3):
        return f"{team.name} {'; they '.join(habit(key, table.at[key, 'z']) for key in keys)}."
    if not team.league_matches or table["z"].isna().all():
        return f"{team.name}, over {matches(team)}."
    return f"{team.name}: over {matches(team)}, nothing in {about} clearly differs from the league."


def matches(team: Team) -> str:
    return count(len(team.matches), "match", "matches")


def every_measure(team: Team, table: pd.DataFrame, title: str) -> Table:
    def written(column: str) -> list[str]:
        return [value(MEASURES[key], number) for key, number in table[column].items()]

    rows = table.assign(
        key=table.index,
        label=[MEASURES[key].label for key in table.index],
        unit=[MEASURES[key].unit for key in table.index],
        **{f"{name}_words": written(name) for name in ("value", "league", "expected")},
        range=[
            BLANK if low == BLANK else f"{low} to {high}"
            for low, high in zip(written("low"), written("high"), strict=True)
        ],
        verdict=table["z"].gt(0).map({True: "High", False: "Low"}).where(table["clear"]),
        actions=[team.actions(MEASURES[key]) for key in table.index],
    )
    columns = [
        Column("label", "Measure"),
        Column("value_words", "Value"),
        Column("unit", "What it counts"),
        Column("range", "Likely range", help="Where their true level lies, 19 times in 20."),
        Column("league_words", "League"),
        Column(
            "expected_words",
            "Average team, same fixtures",
            help="An average team, with their opponents, grounds and scores.",
        ),
        Column("verdict", "Stands out"),
        Column("actions", "Actions", "%,d", door=lambda row: team.clips(MEASURES[row["key"]])),
    ]
    compared = ("league_words", "expected_words", "verdict")
    return Table(title, rows, [it for it in columns if team.league_matches or it.key not in compared], first_rows=30)


def scope(team: Team) -> str:
    own = team.matches
    days = " to ".join(
        dict.fromkeys(f"{day:%d %b %Y}" for day in (own["date"].min(), own["date"].max()) if pd.notna(day))
    )
    parts = [own["competition"].iloc[0], listed(list(own["season"].unique())), days]
    league = f" They are compared with {team.league_matches:,} league matches." * bool(team.league_matches)
    return f"Covers {matches(team)} of {team.name}: {', '.join(filter(None, parts))}.{league}"


def notes(team: Team) -> list[str]:
    said = [] if team.league_matches else [f"{NO_LEAGUE} " + analyst_only("Add them.")]
    if team.league_matches and len(team.matches) < comparison.LEAST_MATCHES:
        said.append(f"Telling a habit from chance needs {comparison.LEAST_MATCHES} of their matches.")
    if lacking := [words for kind, words in _RESTED_ON.items() if not team.records(Step(type=kind))]:
        said.append(f"The files do not mark {listed(lacking, 9)}, so what rests on those is left out.")
    sides = fixtures.sides(team.dataset)
    for name, season in sides.merge(team.matches[fixtures.SEASON].drop_duplicates()).groupby("season"):
        covered = fixtures.covered(team.dataset, season, season["match_id"].isin(team.league.sides["match_id"]))
        said += [f"{name}: {words}" for words in [incomplete(covered.loc[team.team_id])] if words]
    return said


def short_names(team: Team, player_ids: Iterable[str]) -> dict[str, str]:
    """By id: the surname with its particles, or the whole name where a team-mate has that too."""
    whole = team.names(player_ids)
    short = {player: _surname(name) for player, name in whole.items()}
    shared = Counter(map(_surname, (team.squad | whole).values()))
    return {player: whole[player] if shared[name] > 1 else name for player, name in short.items()}


def _surname(name: str) -> str:
    words = name.split() or [name]
    start = max(len(words) - 1 - (words[-1].casefold() in _ADD_ONS or words[-1].isdigit()), 0)
    while start > 0 and words[start - 1].casefold() in _PARTICLES:
        start -= 1
    return " ".join(words[start:])


def told(team: Team, actions: pd.DataFrame, who: str = "player_id") -> pd.DataFrame:
    """With the minute as it is shown, `clock`, and `words` that say whose it was and when."""
    actions = actions.assign(clock=match_clock.minute_labels(actions))
    player = actions[who].map(team.names(actions[who])).astype("str")
    rival = actions["match_id"].map(team.matches.set_index("match_id")["opponent"]).astype("str")
    when = actions["clock"].fillna("?") + "′ v " + rival
    return actions.assign(words=(player + ", " + when).fillna(when))


def most(team: Team, player_ids: pd.Series, top: int = 3) -> str:
    """The commonest, each with how often."""
    counts = player_ids.value_counts()[:top]
    short = short_names(team, counts.index)
    return listed([f"{short[player]} ({times})" for player, times in counts.items()], top)
