"""What happened in this match?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from fairshot import match_clock, needs, tables
from fairshot.datasets import fixtures
from fairshot.datasets.dataset import Dataset
from fairshot.features.match.analysis import LEAST_OTHER_MATCHES, MatchStory, against_usual
from fairshot.features.match.charts import race
from fairshot.features.match.views import match_play, moments
from fairshot.features.match.views.match_chances import colours, through_match
from fairshot.features.season.analysis import team_matches
from fairshot.features.season.analysis.season import WINDOW, season
from fairshot.features.season.views import form_chart, incomplete, without_own_goals
from fairshot.features.set_pieces import views as set_pieces
from fairshot.features.set_pieces.analysis import SetPieces
from fairshot.features.team_style.analysis import squad
from fairshot.features.team_style.analysis.teams import Team
from fairshot.features.team_style.views import panels
from fairshot.features.xg.views import model_notes
from fairshot.methods.kpi.definitions import KPIS
from fairshot.methods.team import game_state
from fairshot.methods.xg.model import PENALTY_XG
from fairshot.needs import Has
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import pitch_images, shot_map
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import (
    EVERYTHING,
    PLAYER,
    SUMMARY,
    TEAM,
    Bar,
    Block,
    Briefing,
    Chart,
    Column,
    Figure,
    Figures,
    Parts,
    Rows,
    Table,
    in_parts,
    stamp,
)
from fairshot.presentation.wording import count, listed, told_apart
from fairshot.questions import Question, Step, ask, these

OF_SHOTS = {
    "map": "Shot map",
    "race": "xG race",
    "wins": "Win probability",
    "chances": "Biggest chances",
    "kpis": "KPIs against the usual",
    "form": "Season so far",
}
PARTS = OF_SHOTS | {
    "lead": "Differences and key moments",
    "line_ups": "Line-ups",
    "momentum": "Momentum",
    "passing": "Pass networks",
    "territory": "Territory and entries",
    "pressing": "Pressing",
    "set_pieces": "Set pieces",
    "players": "Players",
}
_GAPS = {
    team_matches.ONE_SIDED: "The files have only one team's shots in this match",
    team_matches.GOALS_DIFFER: "The goals in the files differ from the score sheet, so shots are missing or wrong",
    team_matches.UNPLACED: "Too many of this match's shots have no location or no team",
}
_SHOT_COLUMNS = [
    Column("player", "Player", link=PLAYER),
    Column("team", "Team", link=TEAM),
    Column("clock", "Minute"),
    Column(
        "xg",
        "xG",
        "%.2f",
        "How often an average finisher scores from such a shot.",
        door=lambda row: panels.one_action(row["shot_id"]),
        bar=Bar(most=1),
    ),
    Column("how", "How"),
    Column("ending", "Outcome"),
]
_KPI_COLUMNS = [
    Column("kpi", "KPI"),
    Column("count", "Count", "%.1f"),
    Column("usual_count", "Usual count", "%.1f", "The mean of the team's other matches that season."),
    Column(
        "percent",
        "Adjusted, against usual",
        "%.0f%%",
        "100% is their usual, once possession and context are allowed for.",
        bar=Bar(100),
    ),
]


def match(story: MatchStory, parts: Sequence[str] = (), shown: str = EVERYTHING) -> Briefing:
    """`parts` are keys of `PARTS`; none means all. With all the events, `shown` is one of `LONG_PARTS`."""
    side, notes, chosen = story.side, _notes(story), _Chosen(story, parts or tuple(PARTS))
    (headline, detail), shown = answer(side), shown if story.teams else EVERYTHING
    if story.teams:
        detail = f"{moments.scorers(story)} {detail}".strip()
        rows = printed = in_parts(LONG_PARTS, chosen, notes, shown)
    else:
        rows, printed = _of_shots(chosen, notes)
    when = [f"{side['date']:%d %b %Y}"] if pd.notna(side["date"]) else []
    some = len(chosen.parts) < len(PARTS if story.teams else OF_SHOTS)
    sections = [f"Sections: {listed([PARTS[part] for part in chosen.parts], len(PARTS))}."] * some
    return Briefing(
        story.dataset,
        headline,
        detail,
        notes,
        [*[_figures(side)] * (shown in (SUMMARY, EVERYTHING)), *filter(None, rows)],
        f"Held-out xG from {story.every.rated.title}; a penalty counts {PENALTY_XG}. The chances of "
        "each result replay these shots with average finishers: a possession gives one goal at most, and own goals "
        "are left out. They do not allow for how teams change their play with the score.",
        [" ".join([", ".join([_fixture(side), side["competition"], side["season"], *when]) + ".", *sections])],
        ", ".join([_fixture(side), *when]),
        printed,
        None if shown == EVERYTHING else partial(match, story, parts),
    )


@dataclass(frozen=True)
class _Chosen:
    story: MatchStory
    parts: Sequence[str]

    @property
    def teams(self) -> tuple[Team, Team]:
        assert self.story.teams
        return self.story.teams

    def of(self, part: str, blocks: Callable[..., Sequence[Block]], *given: object) -> tuple[Block, ...]:
        """Worked out only if that part is wanted."""
        return tuple(blocks(*given)) if part in self.parts else ()

    def of_both(self, part: str, blocks: Callable[[Team], Sequence[Block]]) -> tuple[Block, ...]:
        return tuple(block for side in self.teams for block in self.of(part, blocks, side))

    def pictures(self, notes: list[str]) -> tuple[tuple[Block, ...], tuple[Block, ...]]:
        """Of the shots, and of the chance of winning."""
        top = self.of("map", _map, self.story) + self.of("race", _race, self.story, notes)
        return top, self.of("wins", through_match, self.story, notes)

    def usual(self, notes: list[str]) -> tuple[tuple[Block, ...], tuple[Block, ...]]:
        """The pictures, and the table."""
        charts, counts = _kpis(self.story, notes) if "kpis" in self.parts else ([], [])
        return (*charts, *self.of("form", _form, self.story)), tuple(counts)


def _of_shots(chosen: _Chosen, notes: list[str]) -> tuple[Rows, Rows]:
    """On screen, and on paper."""
    (top, wins), chances = chosen.pictures(notes), chosen.of("chances", _chances, chosen.story, notes)
    (usual, counts), shots = chosen.usual(notes), _shots(chosen.story)
    best = replace(shots, brief=("player", "team", "clock", "xg", "ending"), first_rows=5)
    on_paper: Rows = [top + wins, chances, usual, (best,) if "chances" in chosen.parts and not chances else ()]
    return [top, wins, chances, (shots,), usual, counts], on_paper


def _summary(chosen: _Chosen, notes: list[str]) -> Rows:
    differences = chosen.of("lead", match_play.against_usual, chosen.teams[0], notes)
    return [
        chosen.of_both("line_ups", partial(match_play.line_up, chosen.story)),
        chosen.of("lead", moments.decisive, chosen.story) + differences,
    ]


def _flow(chosen: _Chosen, notes: list[str]) -> Rows:
    momentum = chosen.of("momentum", match_play.momentum, chosen.story, *chosen.teams)
    top, wins = chosen.pictures(notes)
    return [top, chosen.of("territory", match_play.territory, *chosen.teams) + momentum, wins]


def _players(side: Team) -> list[Table]:
    return panels.players(side, f"{side.name}: players", squad.players(side))


LONG_PARTS: Parts[_Chosen] = {
    SUMMARY: _summary,
    "Flow of the match": _flow,
    "With the ball": lambda it, _: [
        it.of_both("passing", match_play.network),
        it.of_both("territory", lambda side: panels.entries(side, f"{side.name}: entries")),
        it.of("set_pieces", set_pieces.in_match, SetPieces(it.teams[0])),
    ],
    "Without the ball": lambda it, _: [
        it.of_both("pressing", lambda side: panels.pressing(side, f"{side.name}: pressing"))
    ],
    "Players": lambda it, _: [it.of("players", _players, side) for side in it.teams],
    "Chances": lambda it, notes: [
        it.of("chances", _chances, it.story, notes),
        (replace(_shots(it.story), first_rows=5),),
    ],
    "Against the usual": lambda it, notes: [it.of("kpis", match_play.numbers, *it.teams), *it.usual(notes)],
}


def match_labels(dataset: Dataset, team_id: str) -> pd.Series:
    """The team's matches by id, the newest first."""
    own = fixtures.sides(dataset).query("team_id == @team_id").set_index("match_id")
    day = own["date"].dt.strftime("%d %b %Y").fillna(own["season"])
    return told_apart(day + ": " + own.apply(_fixture, axis=1))[::-1]


def whole_percentages(chances: Sequence[float]) -> list[int]:
    """Rounded so that they still add up to 100: the largest remainders go up."""
    exact = 100 * np.asarray(chances)
    whole = np.floor(exact).astype(int)
    whole[np.argsort(whole - exact, kind="stable")[: 100 - whole.sum()]] += 1
    return [int(share) for share in whole]


def _fixture(side: pd.Series) -> str:
    """The home side first, or where that is not known the team whose match it is."""
    return " v ".join((side["team"], side["opponent"])[:: -1 if side["home_known"] and not side["home"] else 1])


def answer(side: pd.Series) -> tuple[str, str]:
    team, opponent, made = side["team"], side["opponent"], f"{count(side['shots'], 'shot')} worth {side['xg']:.1f} xG"
    conceded = f"{count(side['shots_against'], 'shot')} worth {side['xg_against']:.1f} xG"
    detail = f"{team} had {made}, and {opponent} had {conceded}."
    played = f"{team} played {opponent}"
    if side["own_goals_unknown"]:
        played += f", with {count(side['goals'], 'goal')} from shots to {side['goals_against']:.0f}"
    elif pd.notna(side["goals"]) and pd.notna(side["goals_against"]):
        verb = {1: "beat", 0: "drew with", -1: "lost to"}[int(np.sign(side["goals"] - side["goals_against"]))]
        played = f"{team} {verb} {opponent} {side['goals']:.0f}–{side['goals_against']:.0f}"
    if side["gap"] == team_matches.ONE_SIDED:
        held = f"{made} by {team}" if side["shots"] else f"{conceded} by {opponent}"
        return f"{played}. The files have {held if side['shots'] + side['shots_against'] else 'no shots'}.", ""
    if pd.notna(side["gap"]):
        return f"{played}.", f"In the files, {detail}"
    win, draw, loss = whole_percentages(side[["win", "draw", "loss"]].astype(float))
    odds = f"they would win {win}% of the time, draw {draw}% and lose {loss}%"
    return f"{played}. On the chances created, {odds}.", detail


def _figures(side: pd.Series) -> Figures:
    if side["gap"] == team_matches.ONE_SIDED:
        return Figures(
            [
                Figure("xG", f"{side['xg'] + side['xg_against']:.2f}"),
                Figure("Shots", f"{side['shots'] + side['shots_against']:.0f}"),
            ],
            f"Of {side['team'] if side['shots'] or not side['shots_against'] else side['opponent']} alone.",
        )
    items = [
        Figure("xG", f"{side['xg']:.2f} – {side['xg_against']:.2f}", "With penalties."),
        Figure(
            "Shots",
            f"{side['shots']:.0f} – {side['shots_against']:.0f}",
            clips=ask("Shots", side["match_id"], type="any_shot"),
        ),
    ]
    if pd.notna(side["goals"]) and pd.notna(side["goals_against"]):
        label = "Goals from shots" if side["own_goals_unknown"] else "Score"
        items.insert(0, Figure(label, f"{side['goals']:.0f} – {side['goals_against']:.0f}"))
    whose = f"{side['team']} first, then {side['opponent']}."
    if pd.isna(side["gap"]):
        shares = whole_percentages(side[["win", "draw", "loss"]].astype(float))
        replayed = "If the same shots were taken again and again by average finishers."
        items += [
            Figure(f"{end.capitalize()}, on xG", f"{share}%", replayed)
            for end, share in zip(("win", "draw", "defeat"), shares, strict=True)
        ]
        items.append(Figure("Expected points", f"{side['expected_points']:.1f}", "Three for a win and one for a draw."))
        whose += f" Win, draw, defeat and expected points are for {side['team']}."
    return Figures(items, whose)


def _notes(story: MatchStory) -> list[str]:
    side, shots = story.side, story.shots
    notes = [f"{_GAPS[side['gap']]}, so the odds of each result are not given."] if pd.notna(side["gap"]) else []
    notes += without_own_goals(side.to_frame().T, "the score")
    if len(story.own_goals):
        notes.append(
            f"The score includes {count(len(story.own_goals), 'own goal')}. An own goal is not a shot, and has no xG."
        )
    if unplaced := int(shots["xg"].isna().sum()):
        notes.append(f"Without a location, and so without xG: {count(unplaced, 'shot')}.")
    if shots["goal"].isna().any():
        notes.append(
            "Goals are not marked where the outcome is not known. "
            + analyst_only(f"Add {needs.SUPPLIED_BY[Has.OUTCOMES]}.")
        )
    return notes + model_notes.of_model(story.every.rated)


def _map(story: MatchStory) -> list[Chart]:
    side = story.side
    figure = shot_map.both_ends(story.shots, side["team_id"], (side["team"], side["opponent"]), colours(story))
    return [
        Chart(
            "Shot map",
            figure,
            f"{side['team']} attack to the right. A bigger marker is a better chance; goals are filled.",
            clips=ask("Shots", side["match_id"], type="any_shot"),
            door=panels.one_action,
        )
    ]


def _race(story: MatchStory, notes: list[str]) -> list[Chart]:
    side = story.side
    shots = story.shots.assign(words=story.shots["player"].fillna("Goal"))
    events = pd.concat([shots, story.own_goals.assign(goal=1, xg=0.0, words="Own goal")], ignore_index=True)
    events = events.assign(at=game_state.clock_min(events)).sort_values("at", kind="stable")
    labels = match_clock.minute_labels(events)
    events = events.assign(at=match_clock.on_axis(labels), words=events["words"] + ", " + labels + "′")
    if untimed := int(events["at"].isna().sum()):
        notes.append(
            f"The xG race needs each shot's minute, which is missing for {untimed}. "
            + analyst_only("Add a column of minutes.")
        )
    if untimed or events.empty:
        return []
    figure = race(events, side["team_id"], (side["team"], side["opponent"]), colours(story))
    return [Chart("xG race", figure, "Each step is a shot, as tall as its xG. Dots are goals.")]


def _chances(story: MatchStory, notes: list[str]) -> list[Chart]:
    best = _described(story.biggest)
    frames = [story.frame_of(shot_id) for shot_id in best["shot_id"]]
    if not any(map(len, frames)):
        if len(best):
            notes.append(
                "Pictures of the biggest chances need freeze frames. "
                + analyst_only(f"Add {needs.SUPPLIED_BY[Has.FREEZE_FRAMES]}.")
            )
        return []
    charts, (own, other) = [], colours(story)
    for number, ((_, shot), frame) in enumerate(zip(best.iterrows(), frames, strict=True), start=1):
        who = ", ".join([*shot[["player", "team"]].dropna(), *(f"{at}′" for at in shot[["clock"]].dropna())])
        caption = ". ".join(
            filter(None, [who, *shot[["how", "ending"]].dropna(), "" if len(frame) else "No freeze frame"])
        )
        picture = pitch_images.freeze_frame(
            shot,
            frame,
            stamp(story.dataset),
            (own, other) if shot["team_id"] == story.side["team_id"] else (other, own),
        )
        charts.append(
            Chart(f"Chance {number}: xG {shot['xg']:.2f}", picture, f"{caption}.", clips=these(who, [shot["shot_id"]]))
        )
    return charts


def _kpis(story: MatchStory, notes: list[str]) -> tuple[list[Chart], list[Table]]:
    if not story.has_events:
        notes.append(
            "KPIs need all of the match's events. " + analyst_only(f"Add {needs.SUPPLIED_BY[Has.ALL_EVENTS]}.")
        )
        return [], []
    rows, side = against_usual(story), story.side
    context = ["opponent", *["venue"] * bool(side["home_known"]), "the score"] * bool(
        rows.dropna(subset="ratio")["fitted"].all()
    )
    how = listed(["possession", *context], 4)
    about = f"The counts are of {side['team']}, and are not adjusted."
    about += f" The percentage allows for {how}, so it is not simply one count divided by the other." * bool(
        rows["ratio"].count()
    )
    columns = [replace(it, door=partial(_counted, side)) if it.key == "count" else it for it in _KPI_COLUMNS]
    table = Table("KPIs in this match", rows.assign(percent=100 * rows["ratio"]), columns, about)
    known = rows.dropna(subset="ratio")
    if known.empty:
        notes.append(
            f"Comparing {side['team']} with their usual needs {LEAST_OTHER_MATCHES} more of the season's "
            "matches, with all their events."
        )
        return [], [table]
    labels = [f"{row.kpi} ({row.count:.{0 if row.whole else 1}f})" for row in known.itertuples()]
    figure = ranges(
        known.assign(label=labels, value=known["ratio"]),
        "Adjusted, against their usual",
        "This match",
        "Their range in 8 matches of 10",
        1,
        ".0%",
        colour=colours(story)[0],
    )
    caption = (
        f"The dots allow for {how}; they had {known['possession'].iloc[0]:.0%} of the passes. "
        "The counts in brackets are not adjusted. "
        f"Usual is their {known['others'].max()} other matches in the data that season. "
        "In any match, about one dot in five falls outside its band."
    )
    return [Chart(f"{side['team']} against their usual", figure, caption)], [table]


def _counted(side: pd.Series, row: pd.Series) -> Question:
    [kpi] = (it for it in KPIS.values() if it.label == row["kpi"])
    question = Question((kpi.actions or Step(type="any_shot"),), kpi.label, side["match_id"])
    return question.with_step(**{"opponent" if kpi.key == "xg_against" else "team": side["team_id"]})


def _form(story: MatchStory) -> list[Chart]:
    side = story.side
    if pd.isna(side["date"]):
        return []
    league = season(story.dataset, side["competition"], side["season"])
    form = league.form(side["team_id"], side["date"])
    return (
        [form_chart(story.dataset, form, incomplete(league.teams.loc[side["team_id"]]))] if len(form) > WINDOW else []
    )


def _shots(story: MatchStory) -> Table:
    rows = _described(story.shots).sort_values("xg", ascending=False, kind="stable")
    columns = [column for column in _SHOT_COLUMNS if column.key == "xg" or rows[column.key].notna().any()]
    return Table("Every shot, best first", rows, columns)


def _described(shots: pd.DataFrame) -> pd.DataFrame:
    def in_words(codes: pd.Series) -> pd.Series:
        return codes.astype("str").str.replace("_", " ").str.capitalize()

    part = tables.stated_body_parts(shots)
    how = (part + ", " + shots["situation"]).fillna(part).fillna(shots["situation"])
    ending = shots["outcome"].fillna(shots["goal"].map({1: "goal", 0: "no_goal"}).astype("str"))
    return shots.assign(clock=match_clock.minute_labels(shots), how=in_words(how), ending=in_words(ending))
