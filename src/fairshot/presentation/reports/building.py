"""A report that is put together from the views of several pages, with the analyst's words between them."""

import hashlib
import secrets
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError
from fairshot.presentation.reports.content import Panel, Section
from fairshot.roles import Right
from fairshot.workspace import Workspace
from fairshot.workspace.people import access
from fairshot.workspace.records.documents import Documents

MOST_ENTRIES, LONGEST_TEXT = 60, 5_000


class Entry(Struct, frozen=True):
    """A frozen view, or the analyst's own words."""

    id: str
    headline: str = ""
    text: str = ""
    page: str = ""  # that a view came from
    version: str = ""  # of the dataset then
    added_at: float = 0
    pieces: tuple[str, ...] = ()  # the titles of its pictures, tables and findings
    left_out: tuple[str, ...] = ()


class Outline(Struct, frozen=True):
    title: str = "Report"
    entries: tuple[Entry, ...] = ()


_OUTLINES, _SECTIONS = Documents("outline", Outline), Documents("section", Section)


@dataclass(frozen=True)
class Builder:
    """Each change is made to the report as it stands, so that two windows do not undo each other's."""

    dataset: Dataset

    @property
    def owner(self) -> str:
        """Each person has one report under way for a dataset. It may hold a secret list, so nobody else sees it."""
        return access.require(self.dataset.workspace, Right.SHARE, self.dataset.id).id

    def outline(self) -> Outline:
        return _OUTLINES.get(*self._where, self.owner) or Outline()

    def sections(self) -> list[Section]:
        sections = []
        for entry in self.outline().entries:
            if entry.page and (frozen := _SECTIONS.get(*self._where, entry.id)):
                sections.append(_without(frozen, entry.left_out))
            elif not entry.page and (entry.headline or entry.text):
                sections.append(Section(entry.headline, "", [], [], [], [], "", [], written=entry.text))
        return sections

    def add_view(self, section: Section, page: str) -> None:
        """The very same is not added twice."""
        its_id = hashlib.sha256(msgspec.json.encode([self.owner, section])).hexdigest()[:16]
        entry = Entry(its_id, section.headline, "", page, self.dataset.version, time.time(), _pieces(section))
        self._change(lambda entries: entries if its_id in _ids(entries) else [*entries, entry])
        _SECTIONS.put(*self._where, its_id, section)

    def add_text(self, before: str | None = None) -> None:
        def added(entries: list[Entry]) -> list[Entry]:
            at = _ids(entries).index(before) if before in _ids(entries) else len(entries)
            return [*entries[:at], Entry(secrets.token_hex(8)), *entries[at:]]

        self._change(added)

    def edit(self, entry_id: str, **fields: object) -> None:
        self._change(lambda entries: [replace(it, **fields) if it.id == entry_id else it for it in entries])

    def move(self, entry_id: str, to: int) -> None:
        def moved(entries: list[Entry]) -> list[Entry]:
            rest = [it for it in entries if it.id != entry_id]
            return [*rest[:to], *(it for it in entries if it.id == entry_id), *rest[to:]]

        self._change(moved)

    def remove(self, *entry_ids: str) -> None:
        self._change(lambda entries: [it for it in entries if it.id not in entry_ids])
        for entry_id in entry_ids:
            _SECTIONS.drop(*self._where, entry_id)

    def retitle(self, title: str) -> None:
        _OUTLINES.amend(*self._where, self.owner, lambda it: replace(it, title=title.strip() or Outline().title))

    @property
    def _where(self) -> tuple[Workspace, str]:
        return self.dataset.workspace, self.dataset.id

    def _change(self, change: Callable[[list[Entry]], list[Entry]]) -> None:
        def changed(outline: Outline) -> Outline:
            if len(entries := change(list(outline.entries))) > MOST_ENTRIES:
                raise FairshotError(f"A report holds {MOST_ENTRIES} sections. Remove one first.")
            return replace(outline, entries=tuple(entries))

        _OUTLINES.amend(*self._where, self.owner, changed)


def _ids(entries: list[Entry]) -> list[str]:
    return [entry.id for entry in entries]


def _title(panel: Panel) -> str:
    piece = panel.picture or panel.table or panel.sentences
    return piece.title if piece else ""


def _pieces(section: Section) -> tuple[str, ...]:
    titles = [answer.question for answer in section.answers] + [_title(it) for row in section.rows for it in row]
    titles += [it.title for it in section.sentences] + [it.title for it in section.pictures]
    return tuple(filter(None, dict.fromkeys(titles + [it.title for it in section.tables])))


def _without(section: Section, titles: Collection[str]) -> Section:
    """Its headline, warnings and notes always stay. A heading goes when nothing is left under it."""
    rows = [kept for row in section.rows if (kept := [panel for panel in row if _title(panel) not in titles])]
    tables = [it for it in section.tables if it.title not in titles]
    labels = {label for it in (*tables, *(panel.table for row in rows for panel in row)) if it for label in it.labels}
    return replace(
        section,
        rows=[
            row
            for row, after in zip(rows, [*rows[1:], None], strict=False)
            if not row[0].heading or (after and not after[0].heading)
        ],
        answers=[it for it in section.answers if it.question not in titles],
        sentences=[it for it in section.sentences if it.title not in titles],
        pictures=[it for it in section.pictures if it.title not in titles],
        tables=tables,
        terms={term: meaning for term, meaning in section.terms.items() if term in labels or not titles},
    )
