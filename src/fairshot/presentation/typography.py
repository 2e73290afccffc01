"""What all text needs on its way to a reader, whether on a page, on a chart or in a report."""

import re

_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# Words of one name are parted by spaces, hyphens, apostrophes or joiners, or by the stop after an initial.
_NAME = re.compile(rf"{_RIGHT_TO_LEFT}(?:(?:[ '’\"\-\u200c\u200d]*|(?<!\w\w)\. ?){_RIGHT_TO_LEFT})*")
_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_ISOLATE = "\u2067{}\u2069"
_HYPHEN_FOR_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")
_SIGN_OF_ZERO = re.compile(r"(?<![^\s(])[-+−](?=0(?:\.0+)?(?!\w|[.,]\d))")


def typeset(text: str) -> str:
    return isolated(true_minus(unsigned_zeros(text)))


def unsigned_zeros(text: str) -> str:
    """A number that rounds to nothing is neither above nor below it."""
    return _SIGN_OF_ZERO.sub("", text)


def true_minus(text: str) -> str:
    """As on the axes of charts."""
    return _HYPHEN_FOR_MINUS.sub("−", text) if "-" in text else text


def isolated(text: str) -> str:
    """So that a right-to-left name cannot draw what follows into its own order, and turn a score round.

    Our own sentences have Latin letters. Text without any is the user's alone, and keeps its direction as a whole.
    """
    if text.isascii():
        return text
    text = _DIRECTION_MARKS.sub("", text)
    if _NAME.search(text) and not re.search("[A-Za-z]", text):
        return _ISOLATE.format(text)
    return _NAME.sub(lambda name: _ISOLATE.format(name[0]), text)
