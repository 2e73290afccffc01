"""Views as a coach's report: the finding, the pictures, the tables, and where it all came from."""

from collections.abc import Sequence
from datetime import date

from fairshot import tables
from fairshot.errors import FairshotError
from fairshot.presentation import caveats
from fairshot.presentation.charts import export
from fairshot.presentation.reports import club, logos, pages, tabulation
from fairshot.presentation.reports.content import Document, Head, Picture, Section, Sentences
from fairshot.presentation.view import Chart, Figures, Points, Table, View, scope_of
from fairshot.workspace import Workspace

LONGEST_TITLE, LONGEST_NOTE = 120, 2_000


def freeze(view: View) -> Section:
    figures = [block for block in view.every_block if isinstance(block, Figures)]
    shown = [block for block in view.every_block if isinstance(block, Table)]
    columns = [it for table in shown for it in table.columns if it.key in table.brief or not table.brief]
    return Section(
        view.headline,
        view.detail,
        caveats.of_dataset(view.dataset),
        [*(view.scope or scope_of(view.dataset)), *view.notes],
        [(item.label, item.value) for block in figures for item in block.items],
        [picture(block) for block in view.every_block if isinstance(block, Chart)],
        view.method,
        view.dataset.providers,
        " ".join(block.caption for block in figures if block.caption),
        [tabulation.whole(table) for table in shown],
        {column.label: column.help for column in columns if column.help and not column.heading},
        [sentences(block) for block in view.every_block if isinstance(block, Points)],
    )


def sentences(points: Points) -> Sentences:
    return Sentences(points.title, [point.text for point in points.items], points.caption)


def picture(chart: Chart) -> Picture:
    image = chart.figure() if callable(chart.figure) else export.svg(chart.figure)
    return Picture(chart.title, pages.embedded(image), chart.caption)


def html(workspace: Workspace, title: str, note: str, sections: Sequence[Section]) -> str:
    return page(document(workspace, title, note, sections)).decode()


def document(workspace: Workspace, title: str, note: str, sections: Sequence[Section]) -> Document:
    providers = sorted({provider for section in sections for provider in section.providers})
    return Document(head(workspace, title, note, providers), list(sections))


def page(document: Document) -> bytes:
    return pages.render("report", title=document.head.title, head=document.head, sections=document.sections).encode()


def head(workspace: Workspace, title: str, note: str, providers: Sequence[str]) -> Head:
    title = " ".join(title.split())
    if not 0 < len(title) <= LONGEST_TITLE or len(note) > LONGEST_NOTE:
        raise FairshotError(f"A title takes 1 to {LONGEST_TITLE} characters, and a note at most {LONGEST_NOTE:,}.")
    credit = " ".join(tables.CREDITS[provider] for provider in providers) or "Data: tables uploaded by the analyst."
    shown = {
        owner: pages.embedded(logo) for owner in logos.owners(providers) if (logo := logos.stored(workspace, owner))
    }
    return Head(title, note.strip(), f"{date.today():%d %B %Y}", credit, shown, club.on_paper(workspace))
