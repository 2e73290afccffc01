"""Bytes to text. A file that is not Unicode does not say what its accented letters are, so the analyst can."""

import codecs
import itertools
import re
from dataclasses import dataclass

import chardet

from fairshot.errors import FairshotError

CHOICES = {
    "windows-1252": "Western European (Windows-1252)",
    "windows-1250": "Central European (Windows-1250)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "windows-1253": "Greek (Windows-1253)",
    "mac-roman": "Western European (Mac)",
}
# Mac Roman is never guessed: it would change what earlier uploads were read as.
_GUESSED = [name for name in CHOICES if name.startswith("windows")]
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_MOST_WORDS, _MOST_LOOKED_AT = 8, 2_000


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str | None  # one of `CHOICES`, or None for Unicode

    @property
    def accented(self) -> str:
        """Words in which a wrong encoding would show: one for each of the first few such letters."""
        word_with: dict[str, str] = {}
        for letter in itertools.islice(re.finditer(r"[^\0-\x7f]", self.text), _MOST_LOOKED_AT):
            before, after = (
                self.text[max(letter.start() - 20, 0) : letter.start()],
                self.text[letter.start() : letter.start() + 20],
            )
            word_with.setdefault(letter[0], re.split(r'[\s,;|"]', before)[-1] + re.split(r'[ \t\r\n,;|"]', after)[0])
        return ", ".join(list(dict.fromkeys(word_with.values()))[:_MOST_WORDS])


def decode(content: bytes, chosen: str | None = None) -> Decoded:
    """`chosen` is one of `CHOICES`. It makes no difference to a file that is Unicode."""
    candidates = [*_UNICODE, *([chosen] if chosen else _GUESSED)]
    guess = chardet.detect(
        content, include_encodings=candidates, max_bytes=len(content) + 1, no_match_encoding=chosen or "windows-1252"
    )
    encoding = (guess["encoding"] or "utf-8").lower()
    choice = next((name for name in CHOICES if codecs.lookup(name).name == codecs.lookup(encoding).name), None)
    return Decoded(content.decode(encoding, errors="replace"), choice)


def chosen(name: str | None) -> str | None:
    """One of `CHOICES`, as it may be typed."""
    if name and (name := name.lower().replace("cp", "windows-")) not in CHOICES:
        raise FairshotError(f"The encoding must be one of {', '.join(sorted(CHOICES))}, not {name}.")
    return name
