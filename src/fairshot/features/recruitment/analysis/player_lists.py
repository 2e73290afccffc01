"""Lists of players: each one's stage, note and frozen projections, the scouts' reports, and the history."""

import time
from collections.abc import Callable, Mapping, Sequence

import pandas as pd
from msgspec.structs import asdict, replace

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.recruitment.analysis import pool as pools
from fairshot.features.recruitment.analysis import projections
from fairshot.features.recruitment.analysis.projections import Destination
from fairshot.features.recruitment.analysis.search import Market
from fairshot.methods.projection.model import REGULAR_90S
from fairshot.roles import SCOUT
from fairshot.spelling import folded
from fairshot.workspace.people import access, members
from fairshot.workspace.records import reviews, saved
from fairshot.workspace.records.reviews import ScoutReport
from fairshot.workspace.records.saved import Event, PlayerList, Projected

MOST_PLAYERS, LONGEST_NOTE = 50, 140
STAGES = ("Watch", "Scout", "Target", "Rejected")


def lists(dataset: Dataset) -> list[PlayerList]:
    return [_after_merges(dataset, kept) for kept in dataset.saved(PlayerList)]


def named(dataset: Dataset, name: str) -> PlayerList | None:
    return next((it for it in lists(dataset) if folded(it.name) == folded(name)), None)


def create(dataset: Dataset, name: str, player_ids: Sequence[str], kept_to: Sequence[str] = ()) -> None:
    readers = members.with_the_keeper(dataset.workspace, kept_to)
    dataset.save(_checked(PlayerList(name.strip(), dict.fromkeys(player_ids, ""), kept_to=readers)), replace=False)


def keep_to(dataset: Dataset, kept: PlayerList, person_ids: Sequence[str]) -> None:
    readers = members.with_the_keeper(dataset.workspace, person_ids)
    what = members.keeping(dataset.workspace, f"the list {kept.name}", readers)
    _amend(dataset, kept, lambda now: replace(now, kept_to=readers), what=what)


def add(
    dataset: Dataset, name: str, player_ids: Sequence[str], market: Market | None = None, keys: Sequence[str] = ()
) -> None:
    """To a list, which is made if need be.

    What is projected of each in these metrics is frozen, unless it already is.
    """
    if named(dataset, name) is None:
        _checked(PlayerList(name, dict.fromkeys(player_ids, "")))
        try:
            create(dataset, name, [])
        except FairshotError:
            if named(dataset, name) is None:  # or a colleague has just made it
                raise
    called, frozen = called_now(dataset, player_ids), _projected(market, player_ids, keys) if market else []

    def added(now: PlayerList) -> PlayerList:
        new = [player for player in dict.fromkeys(player_ids) if player not in now.notes]
        held = {(it.player_id, it.metric, it.league, it.year) for it in now.frozen}
        return replace(
            now,
            notes=now.notes | dict.fromkeys(new, ""),
            history=(
                *now.history,
                *(Event(time.time(), player, called[player], STAGES[0], _by(dataset)) for player in new),
            ),
            frozen=(*now.frozen, *(it for it in frozen if (it.player_id, it.metric, it.league, it.year) not in held)),
        )

    _amend(dataset, PlayerList(name, {}), added, what=f"added {', '.join(called.values())} to the list {name}")


def edit(dataset: Dataset, kept: PlayerList, notes: Mapping[str, str], without: Sequence[str] = ()) -> None:
    """Adds or annotates the players in `notes`, and takes some off. `kept` is the list as this person saw it.

    A note that a colleague has written since is kept, with this one after it.
    """
    called, by = called_now(dataset, [*notes, *without], kept), _by(dataset)
    for player, note in notes.items():
        if len(note) > max(LONGEST_NOTE, len(kept.notes.get(player, ""))):
            raise FairshotError(f"A note takes at most {LONGEST_NOTE} characters; this one has {len(note)}.")

    def edited(now: PlayerList) -> PlayerList:
        written, events, stage = dict(now.notes), [], stages(now)
        for player, note in notes.items():
            theirs = now.notes.get(player, "")
            if theirs in ("", kept.notes.get(player)):
                written[player] = note
            elif note and f" / {note} / " not in f" / {theirs} / ":
                written[player] = f"{theirs} / {note}"
            if written[player] != now.notes.get(player):
                events.append(Event(time.time(), player, called[player], stage.get(player, STAGES[0]), by, note))
        events += [Event(time.time(), player, called[player], "", by) for player in without if player in written]
        remaining = {player: note for player, note in written.items() if player not in without}
        return replace(now, notes=remaining, history=(*now.history, *events))

    what = f"{'took off' if without else 'wrote a note on'} {', '.join(called.values())} on the list {kept.name}"
    _amend(dataset, kept, edited, f"players of the list {kept.name}" * bool(without), what)


def report_on(dataset: Dataset, player_id: str, verdict: str, comment: str) -> None:
    """A scout's report, by whoever is signed in."""
    if verdict not in reviews.VERDICTS:
        raise FairshotError("Choose a verdict.")
    report = ScoutReport(player_id, verdict, comment.strip()[: reviews.LONGEST_COMMENT])
    reviews.enter(dataset.workspace, dataset.id, _by(dataset), [report])


def noted_by(kept: PlayerList, player_id: str) -> str:
    return next((it.by for it in reversed(kept.history) if it.player_id == player_id and it.note), "")


def set_stage(dataset: Dataset, kept: PlayerList, player_id: str, stage: str) -> None:
    event = Event(time.time(), player_id, called_now(dataset, [player_id])[player_id], stage, _by(dataset))
    _amend(
        dataset,
        kept,
        lambda now: now if stages(now).get(player_id, stage) == stage else replace(now, history=(*now.history, event)),
        what=f"moved {event.name} to {stage} on the list {kept.name}",
    )


def delete(dataset: Dataset, kept: PlayerList) -> None:
    dataset.delete(kept)


def stages(kept: PlayerList) -> dict[str, str]:
    latest = {event.player_id: event.stage for event in kept.history}
    return {player: latest.get(player) or STAGES[0] for player in kept.notes}


def called_now(dataset: Dataset, player_ids: Sequence[str], kept: PlayerList | None = None) -> dict[str, str]:
    """Someone who has left the data keeps the name that they were listed under."""
    ids, people = pd.Series(list(player_ids), dtype="str"), _pool_or_none(dataset)
    known = {event.player_id: event.name for event in (kept.history if kept else ())}
    in_pool = ids.map(people.players["name"]).astype("str") if people else pd.Series(index=ids.index, dtype="str")
    return dict(
        zip(ids, in_pool.fillna(ids.map(known).astype("str")).fillna(names.of_players(dataset, ids)), strict=True)
    )


def scouts_reports(dataset: Dataset, kept: PlayerList) -> pd.DataFrame:
    """On its players, whichever list they were asked from, the latest first: `player_id`, `verdict`, `comment`,
    `scout`, `at`.

    A scout sees only their own. Others' reports on a player of a list that is kept from the reader would give it away.
    """
    same, reader = _current_id(dataset), access.person(dataset.workspace)
    secret = set(map(same, saved.secret_players(dataset.workspace, dataset.id)))
    rows = [
        asdict(it.answer) | {"player_id": same(it.answer.player_id), "scout": it.reviewer, "at": it.made_at}
        for it in reversed(reviews.entered(dataset.workspace, dataset.id, ScoutReport))
        if it.made_by == reader.id or (reader.role != SCOUT and same(it.answer.player_id) not in secret)
    ]
    table = pd.DataFrame(rows, columns=["player_id", "verdict", "comment", "scout", "at"])
    return table[table["player_id"].isin(list(kept.notes))]


def scores(dataset: Dataset, kept: PlayerList) -> pd.DataFrame:
    """Each frozen projection, with the `actual` rate once the player has been a regular in that league and season.

    Those who have left the list are scored too, or taking the misses off would flatter it.
    """
    table = pd.DataFrame(map(asdict, kept.frozen), columns=list(Projected.__struct_fields__)).assign(
        actual=float("nan")
    )
    if not (people := _pool_or_none(dataset)):
        return table
    seasons = people.seasons[people.seasons["season"].str.contains(r"\d{4}")].drop_duplicates(
        ["player_id", "competition", "year"]
    )
    rows = seasons.reset_index().set_index(["player_id", "competition", "year"])["index"]
    for at, it in table.iterrows():
        row = rows.get((it["player_id"], it["league"], it["year"]))
        if (
            row is not None
            and it["metric"] in people.totals
            and people.minutes.at[row, it["metric"]] >= 90 * REGULAR_90S
        ):
            table.at[at, "actual"] = 90 * people.totals.at[row, it["metric"]] / people.minutes.at[row, it["metric"]]
    return table


def _projected(market: Market, player_ids: Sequence[str], keys: Sequence[str]) -> list[Projected]:
    """For us, and for their own league, where most of them will in fact play."""
    frozen, players = [], market.pool.players
    for player in (it for it in player_ids if it in players.index and pd.isna(players.at[it, "left_out"])):
        own = Destination(players.at[player, "competition"])
        for to in [market.to, own][: 1 + (own.league != market.to.league)]:
            rates, year = projections.projections(market.dataset, to), int(players.at[player, "year"]) + 1
            for key in keys:
                value, low, high = (float(it.at[player, key]) for it in (rates.projected, rates.low, rates.high))
                frozen += [Projected(player, key, to.league, to.team, year, value, low, high)] * pd.notna(value)
    return frozen


def _amend(
    dataset: Dataset, kept: PlayerList, change: Callable[[PlayerList], PlayerList], deletes: str = "", what: str = ""
) -> None:
    same = _current_id(dataset)  # before the catalogue is locked
    saved.amend(dataset.workspace, dataset.id, kept, lambda it: _checked(change(_with_ids(it, same))), deletes, what)


def _by(dataset: Dataset) -> str:
    return access.person(dataset.workspace).name


def _pool_or_none(dataset: Dataset) -> pools.Pool | None:
    try:
        return pools.pool(dataset)
    except NeedsData:
        return None


def _current_id(dataset: Dataset) -> Callable[[str], str]:
    aliases = people.aliases if (people := _pool_or_none(dataset)) else dataset.merges
    return lambda player: aliases.get(player, player)


def _after_merges(dataset: Dataset, kept: PlayerList) -> PlayerList:
    return _with_ids(kept, _current_id(dataset))


def _with_ids(kept: PlayerList, same: Callable[[str], str]) -> PlayerList:
    """Two entries that turn out to be one player keep both notes."""
    notes: dict[str, str] = {}
    for player, note in kept.notes.items():
        notes[same(player)] = f"{notes.get(same(player), '')} {note}".strip()
    history = tuple(replace(it, player_id=same(it.player_id)) for it in kept.history)
    frozen = tuple(replace(it, player_id=same(it.player_id)) for it in kept.frozen)
    return replace(kept, notes=notes, history=history, frozen=frozen)


def _checked(kept: PlayerList) -> PlayerList:
    if len(kept.notes) > MOST_PLAYERS:
        raise FairshotError(
            f"A list holds {MOST_PLAYERS} players, and this would make {len(kept.notes)}. Start another."
        )
    return kept
