"""Names as they compare: without accents, capitals or stray spaces."""

import unicodedata


def name_key(name: str) -> str:
    """So that "aguero" finds Agüero, and "odegaard" finds Ødegaard."""
    plain = unicodedata.normalize("NFKD", " ".join(name.casefold().split())).translate(str.maketrans("øłđðı", "olddi"))
    return "".join(letter for letter in plain if not unicodedata.combining(letter))
