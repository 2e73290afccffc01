"""One text for two readers: the analyst, who can act on the app, and the coach, who has only the report."""

import re

from fairshot.presentation.typography import typeset

# Unicode keeps these two for a program's own use. Unlike a type, they outlast joining one sentence to another.
_START, _END = "\ufdd0", "\ufdd1"
_INSTRUCTION = re.compile(f" ?{_START}[^{_START}{_END}]*{_END}")


def analyst_only(instruction: str) -> str:
    """Marks words that a report leaves out: what to press, choose or upload, and where."""
    return f"{_START}{instruction}{_END}"


def for_analyst(text: str) -> str:
    return typeset(_unmarked(text))


def for_coach(text: str) -> str:
    return typeset(_unmarked(_INSTRUCTION.sub("", text)).strip() if _START in text else text)


def _unmarked(text: str) -> str:
    return text.replace(_START, "").replace(_END, "")
