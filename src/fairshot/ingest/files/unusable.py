"""Files that Fairshot knows and cannot use. Each is refused by its name, with what to export in its place."""

import json
import re

from fairshot.errors import BadFile

CANNOT_USE = "which Fairshot cannot use"
_TABLE = "Export the table itself, as CSV or Excel."
_SUPPLIER = "Export the match's events from your event provider instead."
_TIMELINE = "Tag it in a coding tool, and export the timeline as Sportscode XML or the shots as CSV."
# How the bytes begin -> what the file is, and what to do.
_BINARY = {
    rb"%PDF-": ("a PDF", _TABLE),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(heic|avif)": ("a picture", _TABLE),
    rb"\0...(ftyp|moov)|\x1a\x45\xdf\xa3|RIFF....AVI |\0\0\x01\xba": ("a video", _TIMELINE),
    rb"PK\x03\x04.*?word/(document\.xml|_rels/)": ("a Word document", _TABLE),
    rb"PK\x03\x04.*?ppt/(presentation\.xml|slides/|_rels/)": ("a PowerPoint file", _TABLE),
    rb"Rar!\x1a|7z\xbc\xaf|\x1f\x8b\x08": ("a RAR, 7z or gzip archive", "Unpack it, or pack it as a zip."),
    rb"SQLite format 3": ("an SQLite database", _TABLE),
    rb"\x80[\x04\x05]\x95": ("a Python pickle", "Write the table as CSV or Parquet."),
}
# Words that all appear near the top of such a text.
_TEXT = {
    (r"(?m)^\W?Period\W+Frame\W+Time\W+s\W",): (
        "Metrica's tracking data",
        "Upload the match's events (RawEventsData.csv) instead.",
    ),
    (r"\A\{", r'"subtypes"', r'"frame"', r'"from"'): ("Metrica's events as JSON", "Export the events as CSV instead."),
    (r"\A\d+:-?\d+,-?\d+,-?\d+,-?\d+,-?\d+,[\d.]+;",): ("TRACAB's tracking data", _SUPPLIER),
    (r"\A\{", r'"FrameData"', r'"PlayerPositions"'): ("TRACAB's tracking data", _SUPPLIER),
    (r"<TracabMetaData",): ("the description of TRACAB's tracking data", _SUPPLIER),
    (r"\A[\[{]", r'"frameIdx"', r'"homePlayers"'): ("Second Spectrum's tracking data", _SUPPLIER),
    (r"\A[\[{]", r'"frame"', r'"(trackable_object|player_data|image_corners_projection)"'): (
        "SkillCorner's tracking data",
        _SUPPLIER,
    ),
    (r"\A[\[{]", r'"possession"', r'"frame"', r'"data"', r'"group"'): ("SkillCorner's tracking data", _SUPPLIER),
    (r"\A[\[{]", r'"frameNum"', r'"homePlayers(Smoothed)?"'): ("PFF's tracking data", _SUPPLIER),
    (r"\A\d+;\d+,\d,\d:\d,\w+,",): ("Stats Perform's tracking data", "Upload the match's MA3 and MA1 feeds instead."),
    (r"<PutDataRequest", r"<(Positions|FrameSet)\b"): (
        "Sportec's tracking data (positions)",
        "Upload the match's events and its match information instead.",
    ),
    (r"\A<", r"<(DataFormatSpecifications?|PlayerChannels?|GlobalConfig)\b"): (
        "the description of EPTS tracking data",
        _SUPPLIER,
    ),
    (r"\A\d+:((-?[\d.]+|NaN)?(,(-?[\d.]+|NaN)?){1,9};){5}",): ("EPTS tracking data", _SUPPLIER),
}


class Unusable(BadFile):
    """Inside an archive or a folder it is a stray, and no error."""


def refuse(head: bytes) -> None:
    """`head` is the start of a file, so that a large one is named before it is found too large."""
    text = head.decode(json.detect_encoding(head), errors="replace").lstrip()
    binary = (told for start, told in _BINARY.items() if re.match(start, head, re.DOTALL))
    worded = (told for signs, told in _TEXT.items() if _has_all(signs, text))
    for what, instead in (*binary, *worded):
        raise Unusable(f"is {what}, {CANNOT_USE}. {instead}")


def _has_all(signs: tuple[str, ...], text: str) -> bool:
    return all(re.search(sign, text[:16_384]) for sign in signs)
