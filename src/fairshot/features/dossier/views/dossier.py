"""Who is this player, and what are they good and bad at?"""

from functools import partial
from typing import Annotated

import numpy as np
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.dossier import analysis
from fairshot.features.dossier.analysis import FINISHING, SAVING, Dossier
from fairshot.features.dossier.views.maps import maps
from fairshot.features.finishing.analysis import keepers, leaderboard
from fairshot.features.finishing.analysis.forecast import forecast
from fairshot.features.players.analysis import player as shooter
from fairshot.features.players.analysis import profiles
from fairshot.features.players.views import finishing
from fairshot.features.players.views.alike import amount
from fairshot.features.skills.analysis import leaderboard as skill_boards
from fairshot.methods.players.measures import DEFENDING, MEASURES, NAMED, PROFILES
from fairshot.methods.skills.definitions import SKILLS
from fairshot.presentation import doors
from fairshot.presentation.charts import theme
from fairshot.presentation.charts.bars import bars
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.commands import Option
from fairshot.presentation.reports import briefing
from fairshot.presentation.reports.sharing import Draft
from fairshot.presentation.view import (
    PERCENT,
    RANGE,
    TEAM,
    Block,
    Briefing,
    Chart,
    Column,
    Figure,
    Figures,
    Heading,
    Point,
    Points,
    Table,
    View,
    scope_of,
)
from fairshot.presentation.wording import count, listed, lower
from fairshot.questions import Question

_LABELS = (
    {key: it.label for key, it in SKILLS.items()}
    | {key: it.label for key, it in MEASURES.items()}
    | {
        FINISHING: "Finishing",
        SAVING: "Shot-stopping",
    }
)


def dossier(of: Dossier, trend_of: str | None = None) -> Briefing:
    player, traits = of.player, of.traits()
    good, bad = (traits[traits["good"] == side] for side in (True, False))
    points = tuple(
        Points(
            title, [_sentence(of, key, row) for key, row in rows.iterrows()] or [Point("Nothing clearly stands out.")]
        )
        for title, rows in (("Strengths", good), ("Weaknesses", bad))
    )
    pictures, charts = list(maps(of)), tuple(filter(None, (_profile(of), _skills(of))))
    trend = _trend(of, trend_of or of.profile[0])
    on_the_pitch = [tuple(pictures[at : at + 2]) for at in range(0, len(pictures), 2)]
    printed: list[tuple[Block, ...]] = [
        points,
        charts,
        (_seasons(of),),
        (Heading("On the pitch"),),
        *on_the_pitch,
        (trend,),
    ]
    printed = [row for row in printed if row]
    on_screen = [*on_the_pitch[:1], *(row for row in printed if not any(row is it for it in on_the_pitch[:1]))]
    kind = player["role"] if pd.notna(player["role"]) else player["position"]
    stands_out = f" Stands out for {listed([lower(_LABELS[key]) for key in good.index])}." * bool(len(good))
    return Briefing(
        of.dataset,
        f"{player['name']}, {lower(kind)} for {player['team']}.{stands_out}",
        _who(of),
        _notes(of),
        [_figures(of), *on_screen, *filter(None, [_skill_table(of)]), _measure_table(of)],
        f"Percentiles are among the league's {player['position'].lower()}s with "
        f"{count(of.profiles.least_minutes, 'minute')} "
        "or more, after drawing each rate towards theirs by as much as could be luck. Defending allows for "
        "the team's share "
        "of the ball; other counts are partly the team's. A skill is against a held-out expectation. "
        "Intervals are 95%.",
        scope_of(of.dataset, of.season[1:2], of.season[2:]),
        f"Dossier: {player['name']}",
        printed,
    )


def draft(
    dataset: Dataset, *, player: Annotated[str | None, Option("the dossier of a player, by name or id", "ID")] = None
) -> Draft:
    """Of a player whose files hold only shots, it is their finishing."""
    player_id = analysis.player_called(dataset, player or "")
    if analysis.is_possible(dataset) and player_id in analysis.players(dataset).index:
        view: View = dossier(analysis.dossier(dataset, player_id))
    else:
        view = of_finishing(dataset, player_id)
    return Draft(dataset, [briefing.freeze(view)], f"Dossier: {names.of_players(dataset, pd.Series([player_id]))[0]}")


def of_finishing(dataset: Dataset, player_id: str, selection: leaderboard.Selection | None = None) -> View:
    expected = forecast(dataset, selection)
    if player_id not in set(expected.players["player_id"]):
        raise NeedsData("This player has no shot here, other than penalties. Add matches, or choose another.")
    return finishing.profile(shooter.profile(expected, player_id))


def _who(of: Dossier) -> str:
    player, facts = of.player, analysis.facts(of.dataset, of.player_id)
    left = of.profiles.rates.value.at[of.player_id, "left_foot"]
    foot = f"{str(facts['foot']).capitalize()} foot" if "foot" in facts else ""
    if not foot and of.profiles.exposure.at[of.player_id, "left_foot"] >= 50:
        foot = f"{max(left, 1 - left):.0%} of kicks with the {'left' if left > 0.5 else 'right'} foot"
    body = [
        f"Aged {facts['age']:.0f} today" if "age" in facts else "",
        f"{facts['height_cm']:.0f} cm" if "height_cm" in facts else "",
        foot,
    ]
    spent = of.matches.groupby("group")["minutes"].sum().sort_values(ascending=False) / player["minutes"]
    places = listed([f"{lower(group)} ({share:.0%})" for group, share in spent[spent >= 0.1].items()])
    played = (
        f"{count(player['minutes'], 'minute')} in {count(player['matches'], 'match', 'matches')} of "
        f"{' '.join(of.season[1:])}"
    )
    return ". ".join(filter(None, [played + f", as {places}" * bool(places), *body])) + "."


def _notes(of: Dossier) -> list[str]:
    player = of.player
    said = {
        (
            f"Under {count(of.profiles.least_minutes, 'minute')}, so the percentiles are pulled strongly "
            "towards average."
        ): not player["regular"],
        "Positions are worked out from where the player had the ball, since the files do not state them.": player[
            "inferred"
        ]
        > 0.5,
        "There are too few others in this position for percentiles.": of.profiles.percentiles.loc[of.player_id]
        .isna()
        .all(),
    }
    return [words for words, applies in said.items() if applies]


def _figures(of: Dossier) -> Figures:
    player, rows = of.player, of.matches
    figures = [Figure("Starts", f"{player['starts']:,.0f}")]
    if player["position"] != analysis.KEEPER:
        figures += [
            Figure(MEASURES[key].label, f"{rows[key].sum():.1f}", clips=profiles.actions(key, of.player_id, rows))
            for key in ("xg", "xa")
            if rows[key].notna().any()
        ]
    for key in of.skills.index.intersection([FINISHING, SAVING]):
        row, label = of.skills.loc[key], "Goals above xG" if key == FINISHING else "Goals prevented"
        figures.append(
            Figure(label, f"{row['estimate']:+.1f}", f"Likely range: {row['low']:+.1f} to {row['high']:+.1f}.")
        )
    if of.threat is not None and player["position"] != analysis.KEEPER:
        ends = f" Likely range: {of.threat['low']:.2f} to {of.threat['high']:.2f}." * bool(pd.notna(of.threat["low"]))
        why = f"Expected threat: how much their passes and carries raise the chance of a goal.{ends}"
        figures.append(Figure("Threat added per 90", f"{of.threat['estimate']:.2f}", why))
        if pd.notna(of.threat["percentile"]):
            figures.append(Figure("Threat percentile", f"{of.threat['percentile']:.0f}", "Within their position."))
    return Figures(figures)


def _sentence(of: Dossier, key: str, row: pd.Series) -> Point:
    if key in (FINISHING, SAVING):
        does = "Scores" if key == FINISHING else "Saves"
        said = (
            f"{does} {'more' if row['good'] else 'less'} than expected: {row['estimate']:+.1f} goals "
            f"(likely {row['low']:+.1f} to {row['high']:+.1f}) from {count(row['attempts'], 'shot')}."
        )
        return Point(said, _door_to_skill(of, key))
    if key in SKILLS:
        skill = SKILLS[key]
        return Point(
            f"{skill.does.capitalize()} {row['rate']:.0f}% of {row['attempts']:,.0f} {skill.tries}: "
            f"{abs(row['estimate']):.1f} "
            f"{'more' if row['good'] else 'fewer'} in every 100 than expected (likely {row['low']:+.1f} to "
            f"{row['high']:+.1f}).",
            _door_to_skill(of, key),
        )
    measure = MEASURES[key]
    ball = ", allowing for their teams' possession" * (measure.aspect == DEFENDING)
    return Point(
        f"{measure.label}: {amount(measure, row['rate'])}, {abs(row['against_usual'] - 1):.0%} "
        f"{'more' if row['up'] else 'less'} "
        f"than other {of.player['position'].lower()}s{ball}.",
        profiles.actions(key, of.player_id, of.matches),
    )


def _door_to_skill(of: Dossier, key: str) -> Question | None:
    chosen = leaderboard.Selection(of.season[1:2], of.season[2:])
    if key == FINISHING:
        return doors.of_shots(
            of.dataset, leaderboard.leaderboard(of.dataset, chosen).shots_of(of.player_id), "Non-penalty shots"
        )
    if key == SAVING:
        return doors.of_shots(
            of.dataset, keepers.keepers(of.dataset, chosen).faced_by(of.player_id), "Shots on target faced"
        )
    return skill_boards.actions(
        of.dataset, skill_boards.Selection(key, chosen.competitions, chosen.seasons), of.player_id
    )


def _profile(of: Dossier) -> Chart | None:
    rows = of.measures(of.profile).dropna(subset="percentile")
    if rows.empty:
        return None
    labels = [
        f"{MEASURES[key].label} {amount(MEASURES[key], rate).removesuffix(' per 90')}"
        for key, rate in rows["rate"].items()
    ]
    defending = [MEASURES[key].aspect == DEFENDING for key in rows.index]
    figure = bars(
        rows["percentile"].set_axis(labels),
        "Percentile",
        colours=np.where(defending, theme.ORANGE, theme.BLUE),
        limits=(0, 100),
    )
    said = "Per 90, with defending in orange. A longer bar is more, which is not always better."
    return Chart(f"Percentiles among {of.player['position'].lower()}s", figure, said)


def _skills(of: Dossier) -> Chart | None:
    wanted = PROFILES.get(of.player["position"], ((), tuple(SKILLS)))[1]
    rows = of.skills.loc[
        [key for key in SKILLS if key in of.skills.index and (key in wanted or key in of.traits().index)]
    ]
    if rows.empty:
        return None
    rows = rows.assign(label=[_LABELS[key] for key in rows.index], value=rows["estimate"])
    figure = ranges(rows, "Successes above expected, per 100 attempts", "So far", "Likely range (95%)", 0, "+.1f")
    return Chart("Skills", figure, "Where the range crosses zero, the player could be average for the position.")


def _trend(of: Dossier, key: str) -> Chart:
    rows, measure = of.trend(key), MEASURES[key]
    figure = ranges(rows.assign(label=rows.index), f"{measure.label}, {measure.unit}", "So far", "Likely range (95%)")
    return Chart("Trend", figure, "Where the ranges overlap, a change could be luck.")


def _seasons(of: Dossier) -> Table:
    keys, rows = of.profile[:5], of.rows[of.rows["minutes"] > 0]
    rows = rows.assign(team=rows["team_id"].map(names.teams(of.dataset)))
    seasons = rows.groupby(["season", "competition", "team"], sort=False)
    table = seasons["minutes"].sum().to_frame()
    for key in keys:
        known = rows.dropna(subset=key).groupby(["season", "competition", "team"])
        table[key] = MEASURES[key].scale * known[key].sum() / known[MEASURES[key].of].sum()
    columns = [Column("season", "Season"), Column("team", "Team", link=TEAM), Column("minutes", "Minutes", "%,.0f")]
    columns += [Column(key, MEASURES[key].label + ", %" * (MEASURES[key].unit == "%"), "%.2f") for key in keys]
    return Table("By season", table.reset_index().iloc[::-1], columns, "Counts are per 90.", first_rows=6)


def _skill_table(of: Dossier) -> Table | None:
    rows = of.skills[of.skills.index.isin(list(SKILLS))].reset_index()
    columns = [
        Column("label", "Skill"),
        Column("attempts", "Attempts", "%,d", door=lambda row: _door_to_skill(of, row["key"])),
        Column("per_90", "Per 90", "%.1f"),
        Column(
            "ease",
            "Expected success",
            "%.0f%%",
            "How many an average player in this position would complete. Lower means harder attempts.",
        ),
        Column("rate", "Success rate", "%.0f%%"),
        Column("estimate", "Above expected, per 100", "%+.1f", bar=RANGE),
        Column("low", "Likely low", "%+.1f"),
        Column("high", "Likely high", "%+.1f"),
        Column("percentile", "Percentile", "%.0f", bar=PERCENT),
    ]
    return Table("Every skill", rows.assign(label=rows["key"].map(_LABELS)), columns) if len(rows) else None


def _measure_table(of: Dossier) -> Table:
    rows = of.measures(list(dict.fromkeys([*of.profile, *NAMED]))).dropna(subset="rate")
    rows = rows[(rows["count"] > 0) | rows.index.isin(of.profile)]
    scale = [MEASURES[key].scale for key in rows.index]
    rows = rows.assign(
        **rows[["rate", "low", "high"]].mul(scale, axis=0),
        label=[f"{_LABELS[key]}, {MEASURES[key].unit}" for key in rows.index],
    )
    columns = [
        Column("label", "Measure"),
        Column("rate", "Rate", "%.2f", door=partial(_door_to_measure, of)),
        Column("low", "Likely low", "%.2f"),
        Column("high", "Likely high", "%.2f"),
        Column("percentile", "Percentile", "%.0f", bar=PERCENT),
    ]
    return Table(
        "Every measure", rows.rename_axis("key").reset_index(), [it for it in columns if rows[it.key].notna().any()]
    )


def _door_to_measure(of: Dossier, row: pd.Series) -> Question | None:
    return profiles.actions(row["key"], of.player_id, of.matches)
