"""Starting and stopping a feed."""

import time
from pathlib import Path

from msgspec.structs import replace

from fairshot.datasets.dataset import Dataset, load_dataset, open_dataset
from fairshot.errors import FairshotError
from fairshot.features.feeds import records
from fairshot.features.feeds.records import FOLDER, STATSBOMB, Feed
from fairshot.features.feeds.sources import accounts, folder, statsbomb, wyscout
from fairshot.features.feeds.sources.accounts import Account
from fairshot.roles import Right
from fairshot.spelling import folded
from fairshot.workspace import Workspace
from fairshot.workspace.jobs import Runner
from fairshot.workspace.people import access
from fairshot.workspace.records import datasets

LEAST_MINUTES, MOST_MINUTES = 5, 7 * 24 * 60


def of_folder(workspace: Workspace, path: Path, every_minutes: int | None = None) -> Feed:
    access.require(workspace, Right.ADMIN)  # even to learn which folders there are
    place = str(folder.checked(workspace, path))
    return Feed(FOLDER, place, f"The folder {place}", _checked(every_minutes))


def of_season(account: Account, place: str, every_minutes: int | None = None) -> Feed:
    """The provider is asked whether the account has it."""
    title = (statsbomb if account.source == STATSBOMB else wyscout).title(account, place)
    minutes = _checked(records.USUAL_MINUTES if every_minutes is None else every_minutes)
    return Feed(account.source, place, f"{accounts.SERVICES[account.source].title}: {title}", minutes)


def follow(runner: Runner, name: str, feed: Feed) -> Dataset:
    """The dataset is created if need be. Following the same again changes only how often."""
    access.require(runner.workspace, Right.ADMIN)
    dataset = load_dataset(runner, *datasets.reserve(runner.workspace, name))
    access.did(dataset.workspace, Right.ADMIN, f"added a feed: {feed.title}", dataset.id)

    def with_it(feeds: tuple[Feed, ...]) -> list[Feed]:
        by_id = {it.id: it for it in feeds}
        own = replace(by_id.get(feed.id, feed), every_minutes=feed.every_minutes, asked_at=time.time())
        return list((by_id | {feed.id: own}).values())

    records.change_feeds(dataset.workspace, dataset.id, with_it)
    return dataset


def stop(dataset: Dataset, feed_id: str) -> None:
    """What it brought stays."""
    access.did(dataset.workspace, Right.ADMIN, f"stopped a feed: {feed_id}", dataset.id)
    records.change_feeds(dataset.workspace, dataset.id, lambda feeds: [it for it in feeds if it.id != feed_id])


def ask(dataset: Dataset) -> None:
    """The app's schedule takes it up at once."""
    access.require(dataset.workspace, Right.EDIT, dataset.id)
    records.change_feeds(dataset.workspace, dataset.id, lambda now: [replace(it, asked_at=time.time()) for it in now])


def by_id(runner: Runner, dataset_id: str) -> Dataset | None:
    shown = dataset_id not in access.hidden_datasets(runner.workspace)
    rows = runner.workspace.read("SELECT name FROM live_datasets WHERE id = ?", dataset_id)
    return load_dataset(runner, rows[0]["name"], dataset_id) if rows and shown else None


def still_empty(runner: Runner) -> list[Dataset]:
    """The datasets that nothing lists yet, since their feeds have brought no file."""
    listed, fed = datasets.listed(runner.workspace).values(), records.FEEDS.of_all_datasets(runner.workspace)
    return [dataset for its_id, it in fed if it.feeds and its_id not in listed and (dataset := by_id(runner, its_id))]


def named(runner: Runner, name: str) -> Dataset:
    empty = (it for it in still_empty(runner) if folded(it.name) == folded(name))
    return next(empty, None) or open_dataset(runner, name)


def _checked(minutes: int | None) -> int | None:
    if minutes and not LEAST_MINUTES <= minutes <= MOST_MINUTES:
        raise FairshotError(f"A feed is checked every {LEAST_MINUTES} to {MOST_MINUTES:,} minutes, not {minutes}.")
    return minutes
