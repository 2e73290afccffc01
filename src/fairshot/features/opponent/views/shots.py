"""Where are they strong and weak?"""

from dataclasses import replace
from functools import partial

import pandas as pd

from fairshot import needs
from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.opponent.analysis.shots import FINDINGS, Opponent, in_goal
from fairshot.features.season.views import incomplete, without_own_goals
from fairshot.features.xg.views import model_notes
from fairshot.methods.team.coverage import LEAGUE_MATCHES
from fairshot.methods.team.differences import DRAWS, FALSE_ALARM_RATE
from fairshot.methods.team.traits import CONCEDED, MADE, TRAITS
from fairshot.needs import Has
from fairshot.presentation import doors, team_colours
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import pitch_images
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import BAR, PLAYER, RANGE, Block, Briefing, Chart, Column, Figure, Figures, Table, stamp
from fairshot.presentation.wording import count, listed, verdict_in_words
from fairshot.questions import Question, these

_VERBS = {MADE: "create", CONCEDED: "concede"}
_MAIN_PLAYERS = 6
_PLAYER_COLUMNS = [
    Column("name", "Player", link=PLAYER),
    Column("shots", "Shots", "%d"),
    Column("xg", "xG", "%.1f"),
    Column("goals", "Goals", "%d"),
    Column("created", "Key passes", "%d"),
    Column("xg_assisted", "xG assisted", "%.1f", "The xG of the shots that their passes set up."),
    Column("percent", "Share of team's xG", "%.0f%%", "Of the shots that they took or set up.", bar=BAR),
]
_KEEPER_COLUMNS = [
    Column("name", "Keeper", link=PLAYER.by("keeper_id")),
    Column("lately", "Shots faced, these matches", "%d"),
    Column("shots", "Shots faced, all matches", "%d"),
    Column("goals", "Conceded", "%d"),
    Column(
        "rgsax", "Goals prevented", "%+.1f", "Beyond what an average keeper would save of the same shots.", bar=RANGE
    ),
    Column("low", "Likely low", "%+.1f"),
    Column("high", "Likely high", "%+.1f"),
    Column("in_words", "Verdict"),
]
_TRAIT_COLUMNS = [
    Column("what", "Chances"),
    Column("per", "Per"),
    Column("rate_xg", "xG", "%.2f"),
    Column("league_xg", "League's xG", "%.2f"),
    Column("p_xg", "Adjusted p, xG", "%.3f", "Allowing for every row of this table.", technical=True),
    Column("rate_shots", "Shots", "%.1f"),
    Column("league_shots", "League's shots", "%.1f"),
    Column("p_shots", "Adjusted p, shots", "%.3f", "Allowing for every row of this table.", technical=True),
]


def opponent(rival: Opponent) -> Briefing:
    notes, rows = _notes(rival), rival.traits.reset_index()
    rows = rows.assign(
        label=rows["trait"].map(lambda key: TRAITS[key].label),
        family=rows["trait"].map(lambda key: TRAITS[key].family),
        clear=(rows["p"] <= FALSE_ALARM_RATE),
    )
    by_side = [(side, own) for side, own in rows[rows["measure"] == "xg"].groupby("side", sort=False)]
    zones = tuple(_zones(rival, side, own) for side, own in by_side)
    plays = tuple(chart for side, own in by_side for chart in _plays(rival, side, own))
    players, keeper = (
        _players(rival, notes),
        keeper_table(rival.dataset, rival.team_id, rival.matches["match_id"], notes),
    )
    blocks: list[Block | tuple[Block, ...]] = [_figures(rival), *filter(None, (zones, plays)), *players, *keeper]
    main = [replace(table, first_rows=_MAIN_PLAYERS) for table in players]
    test = (
        f" Their matches are set against {DRAWS:,} random sets of as many from the league, on {len(rows)} measures at "
        f"once (Westfall and Young): about one ordinary team in {1 / FALSE_ALARM_RATE:.0f} shows a false finding. "
        "Whom they played is not allowed for."
    )
    return Briefing(
        rival.dataset,
        *_answer(rival),
        notes + model_notes.of_model(rival.every.rated),
        [*blocks, _every_trait(rival, rows)],
        f"Held-out xG from {rival.every.rated.title}, without penalties." + test * bool(rival.league_matches),
        [_scope(rival)],
        f"Next opponent: {rival.name}",
        [zones, plays, tuple(main), tuple(keeper)],
    )


def _answer(rival: Opponent) -> tuple[str, str]:
    matches = f"{'their last ' * rival.dated}{count(len(rival.matches), 'match', 'matches')}"
    matches = matches.replace("last 1 match", "last match")
    if not rival.league_matches:
        overall = rival.traits.loc[rival.traits.index.droplevel("side") == ("all", "xg"), "rate"]
        rates = [f"{_VERBS[side].removesuffix('e')}ed {rate:.1f}" for (side, *_), rate in overall.items()]
        return f"Over {matches}, {rival.name} {listed(rates)} xG a match.", ""
    clear, maybe = (rival.findings[rival.findings["clear"] == flag] for flag in (True, False))
    numbers = [f"T{_claim(row)[1:]}: {_numbers(row)}." for _, row in clear.iterrows()]
    doubts = [f"{_claim(row)} ({_numbers(row)})" for _, row in maybe.iterrows()]
    if len(clear):
        headline = f"{rival.name} {listed([_claim(row).removeprefix('they ') for _, row in clear.iterrows()])}."
        numbers.append(f"Over {matches}, {'that is a clear habit' if len(clear) == 1 else 'each is a clear habit'}.")
        numbers += ["Nothing else clearly stands out."] * (len(clear) < FINDINGS)
    else:
        headline = (
            f"Over {matches}, the chances that {rival.name} create and concede do not clearly differ from the league's."
        )
    if doubts:
        numbers.append(f"Worth checking on video, though it may be chance: {'; '.join(doubts)}.")
    return headline, " ".join(numbers)


def _claim(row: pd.Series) -> str:
    side, trait, measure = row.name
    more = row["rate"] > row["league"]
    amount = ("more" if more else "fewer") + " shots" if measure == "shots" else ("more" if more else "less") + " xG"
    verb = "take" if (side, measure) == (MADE, "shots") else _VERBS[side]
    return f"they {verb} {amount} {TRAITS[trait].phrase}"


def _numbers(row: pd.Series) -> str:
    _, trait, measure = row.name
    digits, per = 2 if measure == "xg" else 1, "per 90 minutes" if TRAITS[trait].family == "state" else "a match"
    return f"{row['rate']:.{digits}f} {per}, against the league's {row['league']:.{digits}f}"


def _scope(rival: Opponent) -> str:
    matches = rival.matches
    days = " to ".join(
        dict.fromkeys(f"{day:%d %b %Y}" for day in matches["date"].dropna().agg(["min", "max"]).dropna())
    )
    parts = [matches["competition"].iloc[0], listed(sorted(set(matches["season"]))), days]
    league = f" They are compared with {rival.league_matches:,} matches between the league's other teams." * bool(
        rival.league_matches
    )
    return (
        f"Covers {count(len(matches), 'match', 'matches')} of {rival.name}: {', '.join(filter(None, parts))}.{league}"
    )


def _notes(rival: Opponent) -> list[str]:
    notes = [f"{name}: {incomplete(row)}" for name, row in rival.coverage.iterrows() if row["lacking"]]
    if unplaced := int(rival.shots["xg"].isna().sum()):
        notes.append(f"Left out, with no location: {count(unplaced, 'shot')}.")
    if rival.skipped:
        notes.append(f"Left out, because some of the shots are missing: {count(rival.skipped, 'match', 'matches')}.")
    if not rival.dated:
        notes.append(
            "Without dates, all their matches are used. " + analyst_only(f"Add {needs.SUPPLIED_BY[Has.DATES]}.")
        )
    if rival.one_sided:
        notes.append(
            "The files lack some of these matches' shots. " + analyst_only("Add both teams' to see what they concede.")
        )
    elif not rival.league_matches:
        notes.append(
            f"Saying what is unusual needs a league to compare with: {LEAGUE_MATCHES} matches between other "
            "teams in that season, "
            "not mostly one club's. " + analyst_only("Add them.")
        )
    if not (rival.traits.index.get_level_values("trait") == "level").any():
        notes.append("Game states need both teams' shots, with the minute and outcome of each.")
    else:
        notes += without_own_goals(rival.matches, "the game states")
    return notes


def _figures(rival: Opponent) -> Figures:
    items = []
    for (side, _, measure), row in rival.traits[rival.traits.index.get_level_values("trait") == "all"].iterrows():
        digits = 2 if measure == "xg" else 1
        league = f" (league {row['league']:.{digits}f})" if pd.notna(row["league"]) else ""
        label = f"{'xG' if measure == 'xg' else 'Shots'} {'for' if side == MADE else 'against'}{league}"
        items.append(Figure(label, f"{row['rate']:.{digits}f}", "A match, without penalties."))
    if not rival.one_sided:
        won = rival.shots.loc[rival.shots["situation"] == "penalty", "team_id"] == rival.team_id
        items.append(Figure("Penalties for – against", f"{won.sum()} – {(~won).sum()}", "In all."))
    return Figures(items)


def _zones(rival: Opponent, side: str, rows: pd.DataFrame) -> Chart:
    picture = pitch_images.zone_map(rows[rows["family"] == "zone"].set_index("trait"), stamp(rival.dataset))
    sides = "Their left is on the left." if side == MADE else "Their right back defends the left of the picture."
    colours = " Blue is more than the league and orange less, only where the difference is clear."
    return Chart(
        f"Where they {_VERBS[side]} chances",
        picture,
        f"xG a match. {sides}{colours * bool(rival.league_matches)}",
        clips=_clips(rival, side, "all"),
    )


def _plays(rival: Opponent, side: str, rows: pd.DataFrame) -> list[Chart]:
    rows = rows[rows["family"].isin(["play", "state"])].dropna(subset="rate")
    if rows.empty:
        return []
    minutes = (" (" + (90 * rows["exposure"]).map("{:.0f}".format) + " min)").where(rows["family"] == "state", "")
    figure = ranges(
        rows.assign(label=rows["label"] + minutes, value=rows["rate"], id=rows["trait"]),
        "xG",
        rival.name,
        "A typical team's range",
        colour=team_colours.of(rival.dataset, rival.team_id)[0],
    )
    bands = " A typical team falls in each band 19 times in 20, so a dot or two may stray by chance."
    states = "; game states are per 90 minutes in that state" * bool((rows["family"] == "state").any())
    return [
        Chart(
            f"How they {_VERBS[side]} chances",
            figure,
            f"xG a match{states}.{bands * bool(rival.league_matches)}",
            door=partial(_clips, rival, side),
        )
    ]


def _players(rival: Opponent, notes: list[str]) -> list[Table]:
    rows = rival.players
    if rows.empty:
        notes.append("The files do not say who took their shots. " + analyst_only("Add a column that does."))
        return []
    caption = "Without penalties. A shot counts in the share of both its taker and its passer."
    if "created" not in rows:
        notes.append("Creators need each shot's passer. " + analyst_only(f"Add {needs.SUPPLIED_BY[Has.ALL_EVENTS]}."))
    elif rival.unnamed_passers:
        caption += f" The files do not say who set up {count(rival.unnamed_passers, 'shot')} that followed a pass."
    rows = rows.assign(percent=100 * rows["share"])
    columns = doors.to_shots(
        [c for c in _PLAYER_COLUMNS if c.key in rows], rival.dataset, doors.by(rival.own_shots, "player_id")
    )
    return [Table("Main shooters and creators", rows, columns, caption)]


def keeper_table(dataset: Dataset, team_id: str, match_ids: pd.Series, notes: list[str]) -> list[Table]:
    try:
        rows = in_goal(dataset, team_id, match_ids)
    except NeedsData:
        notes.append(
            "Their keeper's record needs line-ups and shot placement. "
            + analyst_only(f"Add {needs.SUPPLIED_BY[Has.PLACEMENT]}.")
        )
        return []
    words = [
        verdict_in_words(it.verdict, it.rgsax > 0) if pd.notna(it.verdict) else "Too few shots to judge"
        for it in rows.itertuples()
    ]
    rows = rows.assign(in_words=words, keeper_id=rows.index).reset_index(drop=True)
    caption = "Judged on all their matches in the data, on shots on target without penalties."
    return [Table("In goal", rows, _KEEPER_COLUMNS, caption)] if len(rows) else []


def _every_trait(rival: Opponent, rows: pd.DataFrame) -> Table:
    keys = ["side", "trait", "label", "family"]
    xg, shots = (rows[rows["measure"] == measure] for measure in ("xg", "shots"))
    table = xg.merge(shots, on=keys, suffixes=("_xg", "_shots"))
    table["what"] = table["side"].map({MADE: "Created", CONCEDED: "Conceded"}) + ": " + table["label"].str.lower()
    table["per"] = (table["family"] == "state").map({True: "90 minutes", False: "Match"})

    def door(row: pd.Series) -> Question | None:
        return _clips(rival, row["side"], row["trait"])

    columns = [replace(it, door=door) if it.key in ("rate_xg", "rate_shots") else it for it in _TRAIT_COLUMNS]
    return Table("Every measure", table, [column for column in columns if table[column.key].notna().any()])


def _clips(rival: Opponent, side: str, trait: str) -> Question | None:
    title = f"Shots {'taken' if side == MADE else 'conceded'} by {rival.name} {TRAITS[trait].phrase}"
    return these(title, rival.shots_of(side, trait)["shot_id"])
