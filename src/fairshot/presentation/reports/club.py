"""The club's two colours, kept once in the workspace. Its badge is among the `logos`."""

import re

from fairshot.errors import FairshotError
from fairshot.presentation import colour
from fairshot.presentation.reports.content import Colours
from fairshot.workspace import Workspace
from fairshot.workspace.people import access

_SETTING = "club colours"
_LEAST_CONTRAST = 4.5  # WCAG's for text


def chosen(workspace: Workspace) -> tuple[str, ...]:
    """The main one and the second, or none."""
    return tuple((workspace.setting(_SETTING) or "").split())


def choose(workspace: Workspace, *both: str) -> None:
    """None brings back Fairshot's own."""
    if len(both) not in (0, 2) or not all(re.fullmatch("#[0-9a-fA-F]{6}", it) for it in both):
        raise FairshotError("A club has two colours, each written like #c8102e.")
    access.change_setting(workspace, _SETTING, " ".join(both).lower(), "set the club's colours")


def on_paper(workspace: Workspace) -> Colours:
    if not (both := chosen(workspace)):
        return Colours()
    # A white or a yellow shirt has its trim for lettering.
    lettering = next((it for it in both if colour.contrast(it, colour.WHITE) >= 3), both[0])
    return Colours(both[0], both[1], colour.legible(lettering, _LEAST_CONTRAST, colour.WHITE))
