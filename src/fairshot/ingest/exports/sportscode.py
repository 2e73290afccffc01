"""Sportscode's XML edit list, which other coding tools write too: what was tagged, and when on the video."""

import unicodedata
from pathlib import PurePosixPath
from typing import Any

from fairshot.errors import BadFile
from fairshot.ingest.providers import xml
from fairshot.ingest.reading import Reading, from_rows

FORMAT = "Sportscode timeline"
MARKER = "<ALL_INSTANCES"


def read(content: bytes, path: str) -> Reading:
    """Not through kloppy, which keeps one label of each group."""
    rows = [
        {
            "timeline": PurePosixPath(path).stem,
            "instance": _text(instance, "ID") or str(number),
            **_times(instance, number),
            "code": _text(instance, "code"),
            "labels": " | ".join(map(_label, instance.iterfind("label"))) or None,
        }
        for number, instance in enumerate(xml.parse(content).iterfind(".//ALL_INSTANCES/instance"), 1)
    ]
    if not rows:
        raise BadFile("is a Sportscode timeline with nothing tagged on it.")
    return Reading(FORMAT, {"tagged_events": from_rows("tagged_events", rows)})


def _times(instance: Any, number: int) -> dict[str, float]:
    written = [_text(instance, edge) for edge in ("start", "end")]
    wrong = BadFile(f"has instance {number} run from {written[0][:30]!r} to {written[1][:30]!r}. Give both in seconds.")
    try:
        start_s, end_s = (float(text.replace(",", ".")) for text in written)
    except ValueError:
        raise wrong from None
    if not 0 <= end_s - start_s < float("inf"):
        raise wrong
    return {"start_s": start_s, "end_s": end_s}


def _text(element: Any, child: str) -> str:
    return unicodedata.normalize("NFC", " ".join((element.findtext(child) or "").split()))


def _label(label: Any) -> str:
    return ": ".join(filter(None, (_text(label, part) for part in ("group", "text"))))
