"""Names as they compare: without accents, capitals or stray spaces."""

import difflib
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator

CLUB_FILLERS = ("fc", "afc", "cf", "sc", "ac")
_ALIKE = 0.82


def name_key(name: str) -> str:
    """So that "aguero" finds Agüero, and "odegaard" finds Ødegaard."""
    plain = unicodedata.normalize("NFKD", " ".join(name.casefold().split())).translate(str.maketrans("øłđðı", "olddi"))
    return "".join(letter for letter in plain if not unicodedata.combining(letter))


def folded(name: str) -> str:
    """Names that a person gives to things are one name if they differ only in letter case and spacing."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def numbered(name: str) -> Iterator[str]:
    """The name, and then "name (2)" and so on, for when it is taken."""
    return (name if number == 1 else f"{name} ({number})" for number in itertools.count(1))


@functools.lru_cache(2**14)
def alike(one: str, other: str) -> bool:
    """Whether two names could be one: a slip of the keys, an initial, or a part left off. H10 is not H11."""
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    short, full = sorted(
        (re.findall(r"\w+", name_key(name)) for name in (one, other)), key=lambda words: len("".join(words))
    )
    whole_words = set(short) & set(full)
    if any(len(word) > 2 for word in whole_words) and all(
        any(word.startswith(part) for word in full) for part in short
    ):
        return True
    initials = [{word for word in words if len(word) == 1} for words in (short, full)]
    if all(initials) and initials[0] != initials[1]:
        return False
    return any(
        difflib.SequenceMatcher(None, "".join(words), "".join(full)).ratio() >= _ALIKE for words in (short, short[::-1])
    )


def safe_name(name: str) -> str:
    """A file name that means the same on every system, and cannot lead out of its folder."""
    return re.sub(r"[^\w .()-]+", "_", name).strip(". ") or "_"


def club_key(name: str) -> str:
    """Without "FC" and the like."""
    return " ".join(word for word in re.findall(r"\w+", name_key(name)) if word not in CLUB_FILLERS)


def words_key(name: str) -> str:
    """As `name_key`, without punctuation: N'Golo is Ngolo."""
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", name_key(name))))
