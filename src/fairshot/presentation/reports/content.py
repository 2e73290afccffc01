"""What goes onto a coach's page, as plain text and embedded pictures. Nothing in it points back to a dataset."""

from msgspec import Struct


class Colours(Struct, frozen=True):
    main: str = "#0b6bb3"
    second: str = "#d5dae0"
    lettering: str = "#0b6bb3"  # one of them, dark enough to read on white


class Head(Struct, frozen=True):
    title: str
    note: str
    day: str
    credit: str
    logos: dict[str, str]
    colours: Colours = Colours()


class Picture(Struct, frozen=True):
    title: str
    image: str
    caption: str


class Layout(Struct, frozen=True):
    """How a table's rows are set at one width of page."""

    kind: str  # "line": all side by side; "under": words go under the numbers; "cards": each cell under its label
    tracks: str  # the columns' widths, for CSS


class FrozenTable(Struct, frozen=True):
    title: str
    labels: list[str]
    kinds: list[str]  # of each column: "words", "number", or "number follows" for one that goes with the one before
    rows: list[list[str]]
    unfolded: int  # of the rows
    caption: str
    narrow: Layout
    wide: Layout
    # By column, if it has them: where the origin lies, and each row's from, to and dot, in per cent of the cell.
    bars: dict[int, tuple[float, list[tuple[float, float, float | None] | None]]] = {}


class Sentences(Struct, frozen=True):
    title: str
    texts: list[str]
    caption: str


class Panel(Struct, frozen=True):
    """One of these."""

    picture: Picture | None = None
    table: FrozenTable | None = None
    sentences: Sentences | None = None
    heading: str = ""
    paper_only: bool = False  # a screen has more of it further down


class Answer(Struct, frozen=True):
    question: str
    headline: str
    detail: str
    notes: list[str]
    pictures: list[Picture]


class ClipCard(Struct, frozen=True):
    title: str
    when: str
    note: str
    drawing: Picture | None
    video: str  # the hash of its file, which only a link can play; or empty


class Section(Struct, frozen=True):
    """One view, frozen. Review links store theirs, so a new field needs a default."""

    headline: str
    detail: str
    warnings: list[str]
    notes: list[str]
    figures: list[tuple[str, str]]
    pictures: list[Picture]
    method: str
    providers: list[str]
    figures_caption: str = ""
    tables: list[FrozenTable] = []
    terms: dict[str, str] = {}
    sentences: list[Sentences] = []
    rows: list[list[Panel]] = []  # of a briefing, whose panels stand side by side on paper
    answers: list[Answer] = []  # of a digest
    clips: list[ClipCard] = []  # of a playlist
    written: str = ""  # by the analyst, between other sections


class Document(Struct, frozen=True):
    """A whole report, from which its page, its PDF and its slides are drawn."""

    head: Head
    sections: list[Section]
