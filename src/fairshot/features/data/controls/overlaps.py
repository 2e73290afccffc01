"""The question about a sheet that overlaps what is there."""

import streamlit as st

from fairshot.datasets.dataset import Dataset
from fairshot.features.data.analysis import overlaps
from fairshot.presentation.view import Column, Table, View
from fairshot.presentation.wording import count
from fairshot.ui import draw, text
from fairshot.workspace.records.changes import Word

_LABELS = {"x": "x", "y": "y", "period": "Half", "provider_xg": "xG"}
_FORMATS = {"minute": "%d", "period": "%d", "x": "%.1f", "y": "%.1f", "provider_xg": "%.2f"}
_ANSWERS: dict[Word, tuple[str, str]] = {
    "replace": ("Replace", "It is a correction. The rows listed as only in the earlier file go, and no others."),
    "add": ("Add", "These are more shots. One that is in both files counts once."),
    "keep": ("Keep the earlier only", "The new file's other matches still count."),
}


def ask(dataset: Dataset) -> None:
    """One at a time, since an answer can settle the next."""
    if not (questions := overlaps.questions(dataset)):
        return
    question = questions[0]
    with st.container(border=True):
        text.paragraph("Replace, or add?", "headline")
        text.note(f"{question.summary} Until you say, the new rows of those matches do not count.", "warning")
        rows = question.difference
        columns = [Column(key, _LABELS.get(key, key.replace("_", " ").capitalize()), _FORMATS.get(key)) for key in rows]
        draw.blocks(View(dataset, ""), [Table("What differs", rows, columns, "x and y are in metres.")])
        with st.container(horizontal=True):
            for word, (label, help) in _ANSWERS.items():
                key = f"{word} {dataset.id} {question.file}"
                st.button(label, key, help, overlaps.answer, (dataset, question, word))
        text.caption(f"{count(len(questions) - 1, 'more file waits', 'more files wait')}." * (len(questions) > 1))
