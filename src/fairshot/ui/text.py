"""The one way that text from a file or an analyst reaches the screen.

Most Streamlit calls read their text as Markdown, links and images included. These escape it as HTML instead.
Select boxes and data frames show text as it is; no other widget may be given a name in its label.
"""

import html
from typing import Any, Literal

import streamlit as st

from fairshot.presentation.audience import for_analyst

# For a box whose text must outlast a change of tab or page. In a form it would not reach us until that was sent.
KEPT: dict[str, Any] = {"on_change": "ignore", "persist_state": "session"}
STYLE = """<style>
/* Streamlit's toolbar would lie over the button that downloads a chart. */
.stElementContainer:has(.stVegaLiteChart) [data-testid=stElementToolbar] { display: none; }
.fairshot { margin: 0; overflow-wrap: anywhere; }
.fairshot.headline { font-size: 1.3rem; font-weight: 600; line-height: 1.35; }
.fairshot.heading { font-size: 1.3rem; font-weight: 600; margin-top: 1.2rem; border-bottom: 1px solid #8a919c73; }
.fairshot.finding { font-size: 1.1rem; font-weight: 600; line-height: 1.35; }
.fairshot.title { font-weight: 600; line-height: 2.5rem; }
.fairshot.caption { font-size: 0.87rem; opacity: 0.75; }
.fairshot.set { font-size: 0.87rem; font-weight: 600; color: #c77700; padding-bottom: 0.55rem; }
.fairshot.note { padding: 0.55rem 0.85rem; border-radius: 0.4rem; white-space: pre-line;
    border-left: 4px solid rgb(var(--tint)); background: rgba(var(--tint), 0.11); }
.fairshot.info { --tint: 43, 131, 201; }
.fairshot.warning { --tint: 224, 160, 0; }
.fairshot.error { --tint: 213, 70, 20; }
.fairshot.success { --tint: 0, 158, 115; }
[data-testid="stTabs"] [role="tabpanel"] { display: none; }
[data-testid="stLayoutWrapper"]:has(> .st-key-script) { display: none; }
/* A table's own toolbar would cover ours, and its search and its download know nothing of accents or of the order. */
[data-testid="stDataFrame"] > [data-testid="stElementToolbar"] { display: none; }
/* Nor would they know of a sort from a column's menu, whose first two entries and their rule these are. */
[data-testid="stDataFrameColumnMenu"] > [role="menu"] > :nth-child(n + 2):nth-child(-n + 4) { display: none; }
/* Charts side by side stack before they get too narrow for their labels. */
[data-testid="stColumn"] { min-width: min(100%, 340px); }
[data-testid="stColumn"]:has([data-testid="stImage"]) { min-width: min(100%, 280px); }
[data-testid="stHorizontalBlock"]:has(> [data-testid="stColumn"]) { row-gap: 1rem; }
/* On a phone, two select boxes in a row would each cut off the name in them. */
@media (max-width: 480px) {
    [class*="st-key-player-"], [class*="st-key-shot-"], [class*="st-key-match-"], [class*="st-key-prior-"],
    [class*="st-key-study-"] { min-width: 100%; }
}
/* Words that change as a player is dragged keep their room, or the pitch would jump. */
.st-key-steady { min-height: 150px; }
</style>"""


Style = Literal["plain", "headline", "heading", "finding", "title", "caption", "set"]


def paragraph(text: str, style: Style = "plain") -> None:
    if text:
        st.html(f'<p class="fairshot {style}">{_escaped(text)}</p>')


def caption(text: str) -> None:
    paragraph(text, "caption")


def note(text: str, kind: Literal["info", "warning", "error", "success"] = "info") -> None:
    role = "alert" if kind == "error" else "status"
    st.html(f'<p class="fairshot note {kind}" role="{role}">{_escaped(text)}</p>')


def _escaped(text: str) -> str:
    return html.escape(for_analyst(text))
