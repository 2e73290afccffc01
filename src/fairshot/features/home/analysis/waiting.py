"""What waits for whoever is signed in, and what colleagues have brought in lately."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from fairshot.datasets.dataset import Dataset
from fairshot.features.data.analysis import overlaps
from fairshot.features.recruitment.analysis import player_lists
from fairshot.presentation.wording import count, listed
from fairshot.roles import Right
from fairshot.workspace.people import access
from fairshot.workspace.records import changes, links

_DAY_S = 24 * 3600
_WEEK_S, _SOON_S = 7 * _DAY_S, 3 * _DAY_S


@dataclass(frozen=True)
class Task:
    words: str
    page: str  # the file in pages/
    link: str
    address: Mapping[str, str] = field(default_factory=dict)


def tasks(dataset: Dataset) -> Iterator[Task]:
    person, now = access.person(dataset.workspace), time.time()
    if person.may(Right.EDIT) and not dataset.day and (asked := overlaps.questions(dataset)):
        words = (
            f"{count(len(asked), 'file overlaps', 'files overlap')} another. Does the newer one correct the "
            "older, or add shots to it?"
        )
        yield Task(words, "data", "Answer")
    for kept in player_lists.lists(dataset):
        reports, to = player_lists.scouts_reports(dataset, kept), {"list": kept.name}
        if len(new := reports[(reports["at"] > now - _WEEK_S) & (reports["scout"] != person.name)]):
            words = (
                f"{kept.name}: {count(len(new), 'scouting report')} this week, from "
                f"{listed(list(new['scout'].unique()), 3)}."
            )
            yield Task(words, "lists", "Read them", to)
        seen = set(reports["player_id"])
        due = [it for it, stage in player_lists.stages(kept).items() if stage == "Scout" and it not in seen]
        if due and person.may(Right.RECRUIT):
            names = listed(list(player_lists.called_now(dataset, due, kept).values()), 3)
            yield Task(f"{kept.name}: {names} to be scouted.", "lists", "Report", to | {"player": due[0]})
    for link in links.listed(dataset.workspace):
        if link.live and link.made_by == person.id and link.dataset_id == dataset.id:
            if link.replies and link.kind != links.SCOUTING and link.made_at > now - 2 * _WEEK_S:
                words = f"“{link.title}” has {count(link.replies, 'reply', 'replies')}."
                yield Task(words, "face_validity", "Read them", {"tab": "Summary"})
            elif not link.views and link.expires_at < now + _SOON_S:
                yield Task(f"“{link.title}” expires soon, and has not been opened.", "shared_links", "See the link")


def arrivals(dataset: Dataset) -> str:
    """Of the last seven days on the calendar."""
    recent = [it for it in changes.log(dataset.workspace, dataset.id) if it.made_at > time.time() - _WEEK_S]
    name_of, files, corrections = access.names(dataset.workspace), Counter[str](), 0
    for entry in (it for it in recent if not it.undone):
        if isinstance(entry.change, changes.Added):
            files[name_of(entry.made_by)] += len(entry.change.uploads)
        else:
            corrections += 1
    by = f" (by {listed(list(files), 3)})" * access.is_club(dataset.workspace)
    said = [f"{count(files.total(), 'file')} added{by}"] * bool(files) + [count(corrections, "correction")] * bool(
        corrections
    )
    return f"In the data this week: {listed(said)}." if said else "No files have been added this week."
