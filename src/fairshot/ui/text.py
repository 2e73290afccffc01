"""The one way that text from a file or an analyst reaches the screen.

Most Streamlit calls read their text as Markdown, links and images included. These escape it as HTML instead.
Select boxes and tables show text as it is; no other widget may be given a name in its label.
"""

import html
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from fairshot.presentation.audience import for_analyst

# For a box whose text must outlast a change of tab or page. In a form it would not reach us until that was sent.
KEPT: dict[str, Any] = {"on_change": "ignore", "persist_state": "session"}
STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"

Style = Literal["plain", "headline", "heading", "finding", "title", "caption", "set"]


def paragraph(text: str, style: Style = "plain") -> None:
    if text:
        st.html(f'<p class="fairshot {style}">{_escaped(text)}</p>')


def with_links(pieces: Iterable[tuple[str, str | None]], style: Style = "plain") -> None:
    """A paragraph of pieces, each with the address that it leads to, or None."""
    marked = (
        f'<a class="fairshot-link" href="{html.escape(to)}">{html.escape(words)}</a>' if to else html.escape(words)
        for words, to in pieces
    )
    st.html(f'<p class="fairshot {style}">{"".join(marked)}</p>')


def caption(text: str) -> None:
    paragraph(text, "caption")


def note(text: str, kind: Literal["info", "warning", "error", "success"] = "info") -> None:
    role = "alert" if kind == "error" else "status"
    st.html(f'<p class="fairshot note {kind}" role="{role}">{_escaped(text)}</p>')


def asides(notes: Iterable[str]) -> None:
    """What to bear in mind about a result."""
    if lines := "".join(f'<p class="fairshot note aside" role="status">{_escaped(it)}</p>' for it in notes):
        st.html(lines)


def missing(what: str, remedy: str) -> None:
    st.html(f'<p class="fairshot note empty" role="status"><b>{_escaped(what)}</b> {_escaped(remedy)}</p>')


def _escaped(text: str) -> str:
    return html.escape(for_analyst(text))
