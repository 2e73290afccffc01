"""Drawing a view on a page."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fairshot import spreadsheet
from fairshot.presentation.view import Block, Chart, Figures, Table, View
from fairshot.spelling import safe_name
from fairshot.ui import share, table, text

OnPick = Callable[[str], None]
_WIDEST_PICTURE_PX = 720


def show(view: View) -> None:
    answer(view)
    blocks(view)
    footer(view)


def present(view: View, top: DeltaGenerator | None = None) -> None:
    """A page's one result, with its Share button."""
    answer_first(top or st.container(), view)
    if view.blocks:
        share.share(view)


def answer_first(top: DeltaGenerator, view: View) -> None:
    """The answer goes into a container above the page's controls, and the evidence below them."""
    with top:
        answer(view)
    blocks(view)
    footer(view)


def answer(view: View) -> None:
    text.paragraph(view.headline, "headline")
    text.paragraph(view.detail)
    for note in view.notes:
        text.note(note)


def footer(view: View) -> None:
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
    if isinstance(block, Figures):
        text.caption(block.caption)
        with st.container(horizontal=True):
            for figure in block.items:
                st.metric(figure.label, figure.value, help=figure.help, border=True)
        return
    file_name = _file_name(view, block)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        text.paragraph(block.title, "title")
        if isinstance(block, Table):
            table.search_box(block)
            block = table.arranged(block)
            rows = block.labelled(view.dataset.simulated)
            _download("CSV", lambda: spreadsheet.to_csv(rows).encode("utf-8-sig"), f"{file_name}.csv", "text/csv")
        elif callable(block.figure):
            _download("PNG", block.figure, f"{file_name}.png", "image/png")
    if isinstance(block, Table):
        table.show(block, on_pick)
    else:
        chart(view, block, on_pick)
    text.caption(block.caption)


def _download(label: str, data: Any, file_name: str, mime: str) -> None:
    st.download_button(
        label, data, file_name, mime, key=file_name, on_click="ignore", type="tertiary", icon=":material/download:"
    )


def _file_name(view: View, block: Chart | Table) -> str:
    return safe_name(f"{view.dataset.name} - {block.title}")


def chart(view: View, chart: Chart, on_pick: OnPick | None = None) -> None:
    """Without its title and caption."""
    if callable(chart.figure):
        st.container(width=_WIDEST_PICTURE_PX).image(chart.figure(), width="stretch", alt=chart.title)
        return
    key = f"chart {chart.title}"

    def picked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            if on_pick and point.get("customdata"):
                on_pick(point["customdata"][0])

    config = {
        "displaylogo": False,
        "displayModeBar": "hover",
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"filename": _file_name(view, chart), "scale": 2},
    }
    on_select: Any = picked if on_pick else "ignore"
    st.plotly_chart(chart.figure, key=key, config=config, on_select=on_select, selection_mode="points", alt=chart.title)
