"""Streamlit pieces that several pages use."""

from fairshot.ui.choices import tab as open_tab
from fairshot.ui.draw import answer, blocks, footer, present, show
from fairshot.ui.progress import empty_state, guarded
from fairshot.ui.session import chosen_dataset, current_dataset
from fairshot.ui.text import caption, note, paragraph

__all__ = [
    "answer",
    "blocks",
    "caption",
    "chosen_dataset",
    "current_dataset",
    "empty_state",
    "footer",
    "guarded",
    "note",
    "open_tab",
    "paragraph",
    "present",
    "show",
]
