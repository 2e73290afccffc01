"""Where does each player on this list stand?"""

from typing import Annotated

import pandas as pd
from msgspec.structs import asdict

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.recruitment.analysis import player_lists
from fairshot.features.recruitment.analysis.pool import pool
from fairshot.features.recruitment.views.search import DEAL, METHOD, WHO, described, interval
from fairshot.methods.projection.metrics import of_key
from fairshot.presentation.commands import Option, among
from fairshot.presentation.reports import briefing, report
from fairshot.presentation.reports.review_form import Question, ReviewForm
from fairshot.presentation.reports.sharing import Draft
from fairshot.presentation.view import PLAYER, Block, Briefing, Column, Point, Points, Table, View
from fairshot.presentation.wording import count, listed, lower
from fairshot.workspace.people import access
from fairshot.workspace.records import links
from fairshot.workspace.records.links import Link
from fairshot.workspace.records.reviews import VERDICTS
from fairshot.workspace.records.saved import PlayerList

_ORDER = {stage: at for at, stage in enumerate(("Target", "Scout", "Watch", "Rejected"))}
_PRINTED_METRICS, _PRINTED_REPORTS = 3, 12


def saved_list(dataset: Dataset, kept: PlayerList) -> Briefing:
    rows, frozen = _players(dataset, kept), player_lists.scores(dataset, kept)
    if rows.empty:
        return Briefing(dataset, f"{kept.name}: nobody yet.", title=kept.name)
    # What was first frozen for each player is for us. The rest is for their own league, to be scored.
    ours = frozen[frozen["league"] == frozen.groupby(["player_id", "year"])["league"].transform("first")]
    ours = ours[ours["player_id"].isin(rows.index)].drop_duplicates(["player_id", "metric"], keep="last")
    keys = list(ours["metric"].value_counts(sort=False).sort_values(ascending=False, kind="stable").index)
    for key, own in ours.groupby("metric"):
        rows[key] = pd.Series(
            [interval(*it) for it in own[["value", "low", "high"]].to_numpy()], own["player_id"], dtype="str"
        )
    reports = player_lists.scouts_reports(dataset, kept)
    rows["scouts"] = reports.groupby("player_id")["verdict"].agg(
        lambda own: ", ".join(f"{it} × {n}" if n > 1 else it for it, n in own.value_counts().items())
    )
    columns = [
        WHO[0],
        Column("stage", "Stage"),
        *WHO[1:],
        *(Column(key, _label(key)) for key in keys),
        *DEAL,
        Column("scouts", "Scouts"),
        Column("note", "Note"),
    ]
    shown = [it for it in columns if it.key in rows and rows[it.key].notna().any()]
    brief = ["name", "stage", "team", "age", *keys[:_PRINTED_METRICS], "scouts", "note"]
    places = listed(
        [
            f"{f'{team} in ' if team else ''}{league}"
            for team, league in ours[["team", "league"]].fillna("").drop_duplicates().to_numpy()
        ]
    )
    caption = (
        f"Metrics are per 90 next season, for {places}, with likely ranges (80%). They were frozen when each "
        "player was added."
    ) * bool(keys)
    blocks: list[Block] = [Table("The list", rows.reset_index(), shown, caption, "player_id", brief, len(rows))]
    if len(said := reports[reports["comment"] != ""]):
        days = pd.to_datetime(said["at"], unit="s").dt.strftime("%d %b %Y")
        points = [
            Point(f"{rows.at[it.player_id, 'name']}, by {it.scout} on {day}. {it.verdict}: {it.comment}")
            for it, day in zip(said.itertuples(), days, strict=True)
        ]
        more = f"The latest {_PRINTED_REPORTS} of {len(points)}." * (len(points) > _PRINTED_REPORTS)
        blocks.append(Points("Scouts' reports", points[:_PRINTED_REPORTS], more))
    stages = rows["stage"].value_counts().reindex(list(_ORDER)).dropna()
    first = rows[rows["stage"] == rows["stage"].iloc[0]]
    return Briefing(
        dataset,
        f"{kept.name}: {listed(list(first['name']), 3)}.",
        f"{', '.join(f'{stage}: {number:.0f}' for stage, number in stages.items())}. {_scored(frozen)}".strip(),
        [],
        blocks,
        METHOD * bool(keys),
        [f"Covers {count(len(rows), 'player')}."],
        kept.name,
        [(block,) for block in blocks],
    )


def record(dataset: Dataset, kept: PlayerList) -> View:
    """Its history, every scout's report, and how its projections have done."""
    frozen, reports = player_lists.scores(dataset, kept), player_lists.scouts_reports(dataset, kept)
    called = player_lists.called_now(dataset, list({*kept.notes, *frozen["player_id"]}), kept)
    history = pd.DataFrame(map(asdict, reversed(kept.history)), columns=["at", "name", "stage", "note", "by"])

    def dated(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(day=pd.to_datetime(rows["at"], unit="s").dt.strftime("%Y-%m-%d"))

    day, name, blocks = Column("day", "Date"), Column("name", "Player", link=PLAYER), []
    if len(history):
        blocks.append(
            Table(
                "History",
                dated(history).replace({"stage": {"": "Taken off"}, "by": {"": None}}),
                [
                    day,
                    name,
                    Column("stage", "Stage"),
                    Column("note", "Note"),
                    *[Column("by", "By")] * access.is_club(dataset.workspace),
                ],
            )
        )
    if len(reports):
        columns = [day, name, Column("scout", "Scout"), Column("verdict", "Verdict"), Column("comment", "Report")]
        blocks.append(Table("Every report", dated(reports).assign(name=reports["player_id"].map(called)), columns))
    if len(done := frozen.dropna(subset="actual")):
        numbers = {"value": "Projected", "low": "Likely low", "high": "Likely high", "actual": "Actual"}
        columns = [
            name,
            Column("label", "Metric"),
            Column("league", "League"),
            *(Column(key, label, "%.2f") for key, label in numbers.items()),
        ]
        blocks.append(
            Table(
                "Projections scored",
                done.assign(name=done["player_id"].map(called), label=done["metric"].map(_label)),
                columns,
            )
        )
    return View(
        dataset,
        _scored(frozen) or "No projection is frozen on this list yet.",
        blocks=blocks,
        scope=[f"Covers the list {kept.name}."],
    )


def draft(
    dataset: Dataset, *, list: Annotated[str | None, Option("a list of players, by name", "NAME")] = None
) -> Draft:
    known = {it.name: it for it in player_lists.lists(dataset)}
    kept = known[among("list", [list or ""], known)[0]]
    return Draft(dataset, [briefing.freeze(saved_list(dataset, kept))], kept.name)


def ask_scouts(
    dataset: Dataset, kept: PlayerList, stages: tuple[str, ...], title: str, note: str, recipient: str, days: int
) -> Link:
    """A form with the players' names and clubs, and nothing of their numbers, notes or stages."""
    rows = _players(dataset, kept).query("stage in @stages").sort_values("name")
    if rows.empty:
        raise FairshotError(
            f"Nobody on the list is at {listed([lower(it) for it in stages]) or 'no stage'}. Choose other stages."
        )
    questions = [
        Question(it.name + f" ({it.team})" * bool(pd.notna(it.team)), [*VERDICTS], (it.Index,))
        for it in rows.itertuples()
    ]
    form = ReviewForm(report.head(dataset.workspace, title, note, dataset.providers), [], questions, None)
    return links.make(dataset.workspace, dataset.id, links.SCOUTING, title, recipient, days, form.to_json())


def _players(dataset: Dataset, kept: PlayerList) -> pd.DataFrame:
    ids = pd.Index(list(kept.notes), dtype="str", name="player_id")
    try:
        rows = described(pool(dataset).players).reindex(ids)
    except NeedsData:
        rows = pd.DataFrame({"team": pd.Series(index=ids, dtype="str")})
    rows = rows.assign(
        name=pd.Series(player_lists.called_now(dataset, list(ids), kept), dtype="str"),
        stage=pd.Series(player_lists.stages(kept), dtype="str"),
        note=pd.Series(kept.notes, dtype="str").replace("", None),
    )
    return rows.rename_axis("player_id").sort_values("stage", key=lambda it: it.map(_ORDER), kind="stable")


def _label(key: str) -> str:
    return of_key(key).label


def _scored(frozen: pd.DataFrame) -> str:
    if (done := frozen.dropna(subset="actual")).empty:
        return "Its projections will be scored once their season is in the data." * bool(len(frozen))
    inside = int(done["actual"].between(done["low"], done["high"]).sum())
    above = done["actual"].sum() and (done["actual"] / done["value"]).median() - 1
    return (
        f"Of {count(len(done), 'frozen projection')} whose season has been played, {inside} fell inside the likely "
        f"range, where 80% should. Typically a player came out {abs(above):.0%} "
        f"{'above' if above > 0 else 'below'} the projection."
    )
