"""What goes onto a coach's page, as plain text and embedded pictures. Nothing in it points back to a dataset."""

from msgspec import Struct


class Head(Struct, frozen=True):
    title: str
    note: str
    day: str
    credit: str
    logos: dict[str, str]


class Picture(Struct, frozen=True):
    title: str
    image: str
    caption: str


class ShortTable(Struct, frozen=True):
    title: str
    labels: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    remarks: list[str]  # one under each row's first cell
    caption: str
    terms: dict[str, str]


class Panel(Struct, frozen=True):
    """One of the two."""

    picture: Picture | None = None
    table: ShortTable | None = None


class Answer(Struct, frozen=True):
    question: str
    headline: str
    detail: str
    notes: list[str]
    pictures: list[Picture]


class Section(Struct, frozen=True):
    """One view, frozen."""

    headline: str
    detail: str
    warnings: list[str]
    notes: list[str]
    figures: list[tuple[str, str]]
    pictures: list[Picture]
    table: ShortTable | None
    method: str
    providers: list[str]
    rows: list[list[Panel]] = []  # of a briefing, whose panels stand side by side on paper
    answers: list[Answer] = []  # of a digest
