"""Were the files read right?"""

from dataclasses import replace

import pandas as pd

from fairshot import needs, questions, tables
from fairshot.datasets import names, own_goals
from fairshot.features.data.analysis.contents import Contents
from fairshot.features.data.analysis.import_report import ImportReport
from fairshot.features.data.analysis.mapping_step import Preview
from fairshot.needs import Has
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import shot_map
from fairshot.presentation.view import MATCH, Block, Chart, Column, Figure, Figures, Table, View
from fairshot.presentation.wording import count, listed
from fairshot.workspace.records.changes import (
    Added,
    Answered,
    Change,
    ColumnsChosen,
    Excluded,
    Merged,
    Reread,
    Separated,
)

_MAPPED = [
    "shot_id",
    "match_id",
    "team_id",
    "opponent_id",
    "player_id",
    "period",
    "minute",
    "typed_minute",
    "x",
    "y",
    "goal",
]
_STATUS = {"read": "Read", "skipped": "Skipped", "bad": "Not read"}


def import_summary(report: ImportReport) -> str:
    new = count(report.new_matches, "new match", "new matches")
    if report.tables_of_totals:
        totals = count(report.tables_of_totals, "table of totals", "tables of totals")
        new = totals if report.tables_of_totals == report.files_read else f"{new} and {totals}"
    twice = count(report.from_two_providers, "match is", "matches are")
    remarks = [
        (report.known_matches, f"{count(report.known_matches, 'match was', 'matches were')} there already."),
        (report.from_two_providers, f"{twice} covered by two providers, and counted once, from the fuller."),
        (report.replaced, f"The earlier {listed(report.replaced)} is replaced, for the matches that they share."),
        (report.waiting, f"{listed(report.waiting)}: overlaps what is there, and waits for your answer."),
        (
            report.remembered,
            f"{listed(report.remembered)}: read with the mapping that is remembered for those columns.",
        ),
        (report.unknown, f"Passed over, as in no format that Fairshot knows: {listed(report.unknown)}."),
    ]
    read = f"Read {count(report.files_read, 'file')} into {report.dataset_name}: {new}."
    return " ".join([read, *(remark for applies, remark in remarks if applies)])


def preview_summary(preview: Preview) -> str:
    shots = preview.shots
    parts = [
        count(len(shots), "shot"),
        count(shots["goal"].sum(), "goal") if shots["goal"].count() else "no outcomes",
        count((tables.stated_body_parts(shots) == "head").sum(), "header"),
        count((shots["situation"] == "penalty").sum(), "penalty", "penalties"),
        *[count(preview.own_goals, "own goal")] * bool(preview.own_goals),
        *[count(preview.other_rows, "other row")] * bool(preview.other_rows),
    ]
    return f"{listed(parts, 6)}."


def what_was_read(contents: Contents) -> View:
    dataset, matches = contents.dataset, contents.matches
    totals = [_totals(contents.totals)] if len(contents.totals) else []
    beside = _beside_matches(contents)
    if matches.empty and beside:
        held = [*[f"{count(contents.totals['rows'].sum(), 'row')} of totals"] * len(totals), *beside]
        return View(
            dataset,
            f"{dataset.name} holds {listed(held, 4)}, and no shots.",
            analyst_only(f"For shots, add {needs.SUPPLIED_BY[Has.SHOTS]}."),
            blocks=[*totals, *beside.values(), _files(contents.files)],
        )
    if matches.empty and totals:
        rows = count(contents.totals["rows"].sum(), "row")
        return View(
            dataset,
            f"{dataset.name} holds {rows} of totals.",
            analyst_only("Work with them on the KPIs page."),
            blocks=[*totals, _files(contents.files)],
        )
    if matches.empty:
        return View(
            dataset,
            f"{dataset.name} has no matches yet.",
            "Line-up, match and player files only describe matches. "
            + analyst_only(f"Add {needs.SUPPLIED_BY[Has.SHOTS]}."),
            blocks=[_files(contents.files)] if len(contents.files) else [],
        )
    differing = matches[matches["checked"] & ~matches["agree"]]
    blocks: list[Block | tuple[Block, ...]] = [key_figures(contents), (_shot_map(contents), _what_it_has(contents))]
    if len(differing):
        blocks.append(_differing(differing))
    if len(contents.left_out):
        columns = [Column("what", "What"), Column("count", "Count", "%,d"), Column("why", "Why")]
        blocks.append(Table("Left out, and why", contents.left_out, columns))
    return View(
        dataset,
        f"{dataset.name} holds {count(len(matches), 'match', 'matches')} and {count(contents.shots, 'shot')}.",
        score_check(contents),
        contents_notes(contents),
        [*blocks, *totals, *beside.values(), _files(contents.files)],
    )


def for_sharing(view: View) -> View:
    """A dataset's name, and its files', are the analyst's own."""
    blocks = [block for block in view.every_block if not (isinstance(block, Table) and block.title == "Files")]
    method = "Counted from the uploaded files. Own goals and shoot-outs are not shots."
    return replace(view, headline=view.headline.replace(view.dataset.name, "The data", 1), blocks=blocks, method=method)


def key_figures(contents: Contents) -> Figures:
    # A file of shots alone may leave own goals out, so that none in it does not mean that there were none.
    told = contents.own_goals or contents.matches["checked"].any() or Has.ALL_EVENTS in contents.dataset.has
    figures = [
        Figure("Matches", f"{len(contents.matches):,}"),
        *([Figure("Events", f"{contents.events:,}")] if contents.events else []),
        Figure("Shots", f"{contents.shots:,}", "With penalties; without own goals and shoot-outs."),
        Figure("Penalties", f"{contents.penalties:,}"),
        Figure("Goals from shots", f"{contents.goals:,}" if Has.OUTCOMES in contents.dataset.has else "Not known"),
        Figure("Own goals", f"{contents.own_goals:,}" if told else "Not known"),
    ]
    return Figures(figures)


def score_check(contents: Contents) -> str:
    matches = contents.matches
    checked, agreeing = int(matches["checked"].sum()), int(matches["agree"].sum())
    if not checked:
        return "The files have no score sheets to check the goals against." + analyst_only(
            " StatsBomb's match file would supply them."
        ) * ("statsbomb" in contents.dataset.providers)
    unchecked = len(matches) - checked
    rest = f" {count(unchecked, 'match has', 'matches have')} no score sheet." if unchecked else ""
    if agreeing < checked:
        return f"The goals agree with the score sheet in {agreeing:,} of {count(checked, 'match', 'matches')}.{rest}"
    goals = matches.loc[matches["checked"], ["home_score", "away_score"]].sum().sum()
    return f"The goals agree with every score sheet: {goals:,.0f} in {count(checked, 'match', 'matches')}.{rest}"


def _shot_map(contents: Contents) -> Chart:
    shots = contents.dataset.table("shots", _MAPPED)
    drawn = shots.sample(shot_map.MOST_SHOTS, random_state=0) if len(shots) > shot_map.MOST_SHOTS else shots
    which = f"A random {len(drawn):,} of the shots. " if len(drawn) < len(shots) else ""
    figure = shot_map.shot_map(names.with_names(contents.dataset, drawn), height=420)
    caption = f"{which}If the files were read right, they gather in front of this one goal."
    return Chart("Shot map", figure, caption, door=questions.of_action)


def _what_it_has(contents: Contents) -> Table:
    has = contents.dataset.has
    rows = pd.DataFrame(
        [(str(what), "Yes" if what in has else "No") for what in Has],
        columns=["what", "has"],
    )
    gaps = (
        f"{count(contents.without_keeper, 'shot has', 'shots have')} no keeper in a freeze frame."
        if contents.without_keeper
        else ""
    )
    if coarse := [tables.PROVIDERS[name] for name in tables.COARSE_PLACEMENT if name in contents.dataset.providers]:
        gaps += f" {listed(coarse)}'s shot placement is coarse: a zone of the goal, and not a point."
    if unrecorded := sorted(
        set(" ".join(contents.matches["unrecorded"].dropna()).split())
        & {"pressure", "block", "recovery", "tackle", "interception"}
    ):
        gaps += f" Not recorded in some or all matches, and so missing from the KPIs: {listed(unrecorded)}."
    gaps += "".join(" " + analyst_only(f"{what}: from {needs.SUPPLIED_BY[what]}.") for what in Has if what not in has)
    return Table("What it has", rows, [Column("what", "What"), Column("has", "In this dataset")], gaps.strip())


def _totals(totals: pd.DataFrame) -> Table:
    columns = [Column("level", "By"), Column("competition", "Competition"), Column("season", "Season")]
    columns += [Column("rows", "Rows", "%,d"), Column("columns", "Columns", "%d")]
    return Table(
        "Tables of totals",
        totals,
        columns,
        "Joined on team and season. " + analyst_only("A file without a Season column can name it, as in 2020-21."),
    )


def _beside_matches(contents: Contents) -> dict[str, Table]:
    """What else the dataset holds, in words, each with its table."""
    held, results, tagged = {}, contents.results, contents.tagged
    if len(results) or len(contents.unplayed):
        seasons = pd.concat([results, contents.unplayed]).groupby(
            ["competition", "season"], as_index=False, dropna=False
        )
        rows = seasons.agg(results=("home_score", "count"), listed=("match_id", "size"))
        columns = [Column("competition", "Competition"), Column("season", "Season")]
        columns += [Column("results", "Results", "%,d"), Column("unplayed", "Still to play", "%,d")]
        words = [count(len(it), noun) for it, noun in ((results, "result"), (contents.unplayed, "fixture")) if len(it)]
        held[" and ".join(words)] = Table(
            "Results and fixtures",
            rows.assign(unplayed=rows["listed"] - rows["results"]),
            columns,
            "Only the score of these matches is known, so they are left out wherever shots or actions are counted.",
        )
    if len(tagged):
        columns = [Column("timeline", "Timeline"), Column("code", "Code")]
        columns += [Column("instances", "Tagged", "%,d"), Column("minutes", "Minutes of video", "%.1f")]
        held[count(tagged["instances"].sum(), "tagged event")] = Table(
            "Tagged events", tagged, columns, "They have times on the video, and no places on the pitch."
        )
    return held


def _differing(matches: pd.DataFrame) -> Table:
    def score(kind: str) -> pd.Series:
        return (
            matches[f"home_{kind}"].astype(int).astype("str") + "–" + matches[f"away_{kind}"].astype(int).astype("str")
        )

    rows = matches.assign(day=matches["date"].dt.strftime("%Y-%m-%d"), sheet=score("score"), counted=score("goals"))
    labels = {
        "day": "Date",
        "competition": "Competition",
        "home": "Home",
        "away": "Away",
        "sheet": "Score sheet",
        "counted": "In the files",
    }
    return Table(
        "Matches whose goals differ",
        rows,
        [Column(key, label, link={"home": MATCH, "away": MATCH}.get(key)) for key, label in labels.items()],
        id_column="match_id",
    )


def _files(files: pd.DataFrame) -> Table:
    """Every file that was not read, and a line for each format in each upload."""
    read = files[files["status"] == "read"].groupby(["upload", "detail"]).size().rename("files").reset_index()
    others = files[files["status"] != "read"].sort_values("status")
    rows = pd.concat(
        [others.assign(files=1, detail="It " + others["detail"]), read.assign(file=read["upload"], status="read")]
    )
    rows["detail"] = rows["detail"].str.replace(r"^It (row|the|on) ", r"\1 ", regex=True)
    columns = [
        Column("file", "File"),
        Column("status", "Result"),
        Column("files", "Files", "%,d"),
        Column("detail", "Format, or why it was not read"),
    ]
    return Table("Files", rows.assign(status=rows["status"].map(_STATUS)), columns)


def describe(change: Change) -> str:
    if isinstance(change, Added):
        return f"Added {listed([upload.name for upload in change.uploads], most=2)}"
    if isinstance(change, Reread):
        return f"Read {listed(change.paths, most=2)} with another mapping or encoding"
    if isinstance(change, Answered):
        later, earlier = (
            listed(sorted({getattr(it, side).path for it in change.overlaps}), 2) for side in ("later", "earlier")
        )
        return {"replace": "Replaced {1} with {0}", "add": "Added {0} to {1}", "keep": "Kept {1} in place of {0}"}[
            change.word
        ].format(later, earlier)
    if isinstance(change, Excluded):
        return f"{change.reviewer} left out a shot: {change.reason or 'no reason given'}"
    if isinstance(change, Merged):
        return f"Merged {change.names[0]} into {change.names[1]}"
    if isinstance(change, Separated):
        return f"Kept {change.names[0]} apart from {change.names[1]}"
    if isinstance(change, ColumnsChosen):
        return f"Confirmed the columns of the {change.level} tables"
    return f"Labelled {count(len(change.match_ids), 'match', 'matches')} as {change.competition}, {change.season}"


def contents_notes(contents: Contents) -> list[str]:
    matches = contents.matches
    notes = []
    if differing := int((matches["checked"] & ~matches["agree"]).sum()):
        notes.append(
            f"In {count(differing, 'match', 'matches')} the goals in the files differ from the score sheet, "
            "so the files hold only some of those matches' shots, or have mistakes."
        )
    listed_in = contents.dataset.table("player_seasons")[["competition", "season"]].drop_duplicates()
    if strays := sorted(set(map(tuple, listed_in.values)) - set(map(tuple, matches[["competition", "season"]].values))):
        notes.append(f"No shots go with the player file for {listed([' '.join(stray) for stray in strays])}.")
    if len(contents.dataset.providers) > 1:
        notes.append(
            "This dataset mixes providers. Each gets its own xG model, and a match that two cover counts once. "
            "A player who is not linked across them has a row for each."
        )
    return notes


def unrecorded_notes(contents: Contents) -> list[str]:
    """So that a type or a tag that is absent is not taken for one that never happened."""
    lacking = (" ".join(contents.matches[column].dropna()).split() for column in ("unrecorded", "unrecorded_tags"))
    return [
        f"{what} not recorded in full in some or all matches: {listed(sorted(set(words)))}."
        for what, words in zip(("Types", "Tags"), lacking, strict=True)
        if words
    ]


def score_notes(contents: Contents) -> list[str]:
    matches = contents.matches
    differing = matches[matches["checked"] & ~matches["agree"] & matches["events"].notna()]
    notes = [
        f"Match {it.match_id.partition(':')[2]}, {it.home} v {it.away}, contradicts itself: its events give "
        f"{it.home_goals}-{it.away_goals}, and its score sheet {it.home_score:.0f}-{it.away_score:.0f}."
        for it in differing.itertuples()
    ]
    if guessed := int((~tables.home_known(matches)).sum()):
        notes.append(f"In {count(guessed, 'match', 'matches')} the files do not say who was at home: see home_known.")
    if shots_alone := int(
        matches.loc[matches["counted"], "match_id"].isin(own_goals.unknown_in(contents.dataset)).sum()
    ):
        notes.append(
            f"{count(shots_alone, 'match has', 'matches have')} shots and no score sheet. Their goals are those in "
            "the files, which may lack own goals, and may not be the result."
        )
    return notes
