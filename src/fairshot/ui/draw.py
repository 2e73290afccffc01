"""Drawing a view on a page."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot import spreadsheet
from fairshot.datasets.dataset import Dataset
from fairshot.presentation import links
from fairshot.presentation.audience import for_analyst
from fairshot.presentation.charts import export, marks, theme
from fairshot.presentation.view import Block, Chart, Figures, Heading, Points, Table, View
from fairshot.spelling import safe_name
from fairshot.ui import doors, share, table, text

OnPick = Callable[[str], None]
_WIDEST_PICTURE_PX = 720
_PICK = {"name": "dot", "select": {"type": "point", "fields": ["id"], "toggle": False}, "views": [marks.PICKABLE]}


def show(view: View) -> None:
    answer(view)
    blocks(view)
    footer(view)


def present(view: View, top: DeltaGenerator | None = None, on_pick: OnPick | None = None) -> None:
    """A page's one result, with its Share button."""
    answer_first(top or st.container(), view, on_pick)
    if view.blocks:
        share.share(view)


def answer_first(top: DeltaGenerator, view: View, on_pick: OnPick | None = None) -> None:
    """The answer goes into a container above the page's controls, and the evidence below them."""
    with top:
        answer(view)
    blocks(view, on_pick=on_pick)
    footer(view)


def answer(view: View) -> None:
    sentence(view.dataset, view.headline, "headline")
    sentence(view.dataset, view.detail)
    text.asides(view.notes)


def sentence(dataset: Dataset, words: str, style: text.Style = "plain") -> None:
    """With each name that only one player or team has as a link to their page."""
    if words:
        pieces, targets = zip(*links.directory(dataset).in_text(for_analyst(words)), strict=True)
        text.with_links(zip(pieces, doors.hrefs(targets), strict=True), style)


def footer(view: View) -> None:
    if view.footer:
        with st.expander("How this is worked out", type="compact"):
            text.caption(view.footer)


def blocks(view: View, only: Sequence[Block | tuple[Block, ...]] | None = None, on_pick: OnPick | None = None) -> None:
    """`on_pick` is called with the id behind a dot or a row that the analyst chooses."""
    for row in view.blocks if only is None else only:
        if isinstance(row, tuple):
            widths = [block.width if isinstance(block, Chart) else 1 for block in row]
            for column, block in zip(st.columns(widths, gap="large"), row, strict=True):
                with column:
                    _block(view, block, on_pick)
        else:
            _block(view, row, on_pick)


def _block(view: View, block: Block, on_pick: OnPick | None) -> None:
    if isinstance(block, Heading):
        text.paragraph(block.title, "heading")
        return
    if isinstance(block, Points):
        text.paragraph(block.title, "title")
        for point in block.items:
            with st.container(horizontal=True, wrap=False, vertical_alignment="top"):
                sentence(view.dataset, point.text)
                if point.clips:
                    with st.container(width=90):
                        doors.link(point.clips)
        text.caption(block.caption)
        return
    if isinstance(block, Figures):
        text.caption(block.caption)
        with st.container(horizontal=True):
            for figure in block.items:
                with st.container(border=True, gap=None, width="content", height="stretch"):
                    st.metric(figure.label, figure.value, help=figure.help, width="content")
                    if figure.clips:
                        doors.link(figure.clips)
        return
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        text.paragraph(block.title, "title")
        if isinstance(block, Table):
            table.search_box(block)
            block = table.arranged(block)
            rows = block.labelled(view.dataset.simulated)
            file_name = f"{_file_name(view, block)}.csv"
            _download("CSV", lambda: spreadsheet.to_csv(rows).encode("utf-8-sig"), file_name, "text/csv")
        else:
            if block.clips:
                st.space("stretch")
                doors.link(block.clips)
            _download_picture(view, block)
    if isinstance(block, Table):
        table.show(view.dataset, block, on_pick)
    else:
        _chart(block, on_pick)
    text.caption(block.caption)


def _download(label: str, data: Any, file_name: str, mime: str) -> None:
    st.download_button(
        label, data, file_name, mime, key=file_name, on_click="ignore", type="tertiary", icon=":material/download:"
    )


def _file_name(view: View, block: Chart | Table) -> str:
    return safe_name(f"{view.dataset.name} - {block.title}")


def chart(view: View, chart: Chart) -> None:
    """Without its title and caption."""
    _chart(chart, None)
    _download_picture(view, chart)


def _download_picture(view: View, chart: Chart) -> None:
    """It is drawn only when the button is pressed."""
    picture = chart.figure if callable(chart.figure) else functools.partial(export.png, chart.figure)
    _download("PNG", picture, f"{_file_name(view, chart)}.png", "image/png")


def _chart(chart: Chart, on_pick: OnPick | None) -> None:
    if callable(chart.figure):
        st.container(width=_WIDEST_PICTURE_PX).image(chart.figure(), width="stretch", alt=chart.title)
        return
    spec, door = chart.figure, chart.door
    on_pick = (lambda picked: doors.enter(door(picked))) if door else on_pick
    layout: dict[str, Any] = {"width": "stretch", "height": spec["height"], "alt": chart.title}
    if "usermeta" in spec:
        spec, layout["height"] = theme.snug(spec), "content"
    if not on_pick or all(layer.get("name") != marks.PICKABLE for layer in spec.get("layer", ())):
        st.vega_lite_chart(spec=spec, **layout)
        return
    # Each pick brings a new key, and so an empty selection: otherwise the same dot could not be picked again.
    picks = f"picks in {chart.title}"
    key = f"chart {chart.title} {st.session_state.get(picks, 0)}"

    def picked() -> None:
        for dot in st.session_state[key].selection["dot"]:
            if "id" in dot:
                st.session_state[picks] = st.session_state.get(picks, 0) + 1
                on_pick(dot["id"])

    st.vega_lite_chart(spec=spec | {"params": [*spec["params"], _PICK]}, key=key, on_select=picked, **layout)
