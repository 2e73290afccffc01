"""What the words in a sheet mean. A word that is not plain is asked about, since it might mean a goal."""

import re
from collections.abc import Mapping
from typing import get_args

import pandas as pd

from fairshot import tables
from fairshot.ingest.sheets import cells
from fairshot.ingest.sheets.delimited import column_key
from fairshot.ingest.sheets.own.mapping import WORD_ROLES, Meaning, SheetMapping
from fairshot.spelling import name_key

_WORDS = {
    "goal": r"goal|scored?|gol|tor|but",
    "own_goal": r"owngoal|og|eigentor|autogol",
    "no_goal": r"no(t|ta|n)?goal|notscored",
    "saved": r"saved?|savedofftarget|keepersave|gehalten",
    "blocked": r"block(ed)?",
    "post": r"(shoton|hit|hitthe)?(post|bar|crossbar|woodwork)",
    "off_target": r"miss(ed)?|wide|over|off(t|target)?|wayward|missedshots?",
    "head": r"head(er|ed)?|kopf(ball)?|cabeza|tete",
    tables.HEAD_OR_OTHER: r"head(or)?(other|body)",
    "right_foot": r"right(foot(ed)?|leg)?|rf",
    "left_foot": r"left(foot(ed)?|leg)?|lf",
    "foot": r"foot|feet",
    "penalty": r"pen(alty)?(kick)?|pk|elfmeter",
    "free_kick": r"direct(freekick|fk)|freekickshot",
    "open_play": r"(open|regular)play|open",
    "counter": r"(from)?counter(attack)?|fastbreak",
    "corner": r"fromcorner",
    "set_piece": r"setp(iece|lay)|fromfreekick|indirectfreekick",
    "throw_in": r"fromthrowin",
    "shot": r"shots?|attempt|volley|schuss|tiro|tir",
    "not_a_shot": r"pass|keypass|assist|cross|tackle|foul|dribble|carry|interception|clearance|offside|goalkick|duel|"
    r"recovery|sub(stitution)?|(yellow|red)?card|kickoff",
}
# As a kind of event, a corner or a free kick is seldom a shot, and a save or a block is someone else's.
_IN_ROLE = {
    "situation": {
        "corner": r"corner(kick)?",
        "free_kick": r"freekick|fk",
        "throw_in": r"throw(in)?",
        "open_play": r"cross|pass|dribble|kickoff|goalkick",
    },
    "body_part": {"right_foot": r"r", "left_foot": r"l", "head": r"h", "other": r"other(bodypart)?|body|chest|knee"},
    "event": {"": r"save|block|left|right|over|off"},
}
_YES, _NO = r"1|true|yes|y|x|ja|si|oui|wahr|vrai|[✓✔☑✅]", r"0|false|no|n|nein|non|falsch|faux"
_ENDINGS = {*tables.OUTCOMES, "no_goal"}
_ASKED = set(get_args(Meaning))

Senses = frozenset[str]


def word_key(word: object) -> str:
    plain = re.sub(r"^(\d+)[.,]0+$", r"\1", name_key(str(word)))
    return plain if re.fullmatch(r"-\d+", plain) else column_key(plain) or plain


def plain_meaning(word: str, role: str, heading: str) -> Senses | None:
    """Of a word such as "Header - saved", or of a yes under a heading such as "Penalty". None if it is not plain."""
    key = word_key(word)
    flag = role if role in ("goal", "penalty", "own_goal") else _sense(word_key(heading).removeprefix("is"), "")
    if flag and re.fullmatch(f"{_YES}|{_NO}", key):
        return frozenset({flag} if re.fullmatch(_YES, key) else {"no_goal"} if flag == "goal" else ())
    if whole := _sense(key, role):
        return frozenset({whole})
    parts = [_sense(word_key(part), role) for part in re.findall(r"[A-Z]?[^\WA-Z_]+|[A-Z]+", word)]
    senses = frozenset(filter(None, parts))
    return senses if parts and all(parts) and len(senses & _ENDINGS) < 2 and "not_a_shot" not in senses else None


def meaning(word: str, role: str, heading: str, mapping: SheetMapping) -> Senses | None:
    """What the mapping says of the word goes before what is plain."""
    lists = {
        sense: words
        for sense, by_column in mapping.values.items()
        for column, words in by_column.items()
        if column_key(column) == column_key(heading)
    }
    plain = plain_meaning(word, role, heading)
    if said := {sense for sense, words in lists.items() if word_key(word) in map(word_key, words)}:
        overruled = _ASKED | (_ENDINGS if "goal" in said else set())
        return frozenset((said - {"other"}) | ((plain or set()) - overruled))
    # A mapping typed by hand names the words that matter. One from the app lists the others too.
    return frozenset() if plain is None and lists and "other" not in mapping.values else plain


def described(sheet: pd.DataFrame, columns: Mapping[str, str], mapping: SheetMapping) -> pd.DataFrame:
    """`is_shot`, `own_goal`, `goal`, `outcome`, `body_part`, `body_part_known` and `situation` for each row."""
    senses = pd.Series([frozenset()] * len(sheet), sheet.index)
    known = pd.Series(False, sheet.index)
    for role in sorted(columns.keys() & set(WORD_ROLES), key=WORD_ROLES.index):
        column = sheet[columns[role]].where(senses.map(lambda sense: "not_a_shot" not in sense))
        meanings = {word: meaning(word, role, columns[role], mapping) for word in column.dropna().unique()}
        unclear = column.isin([word for word, sense in meanings.items() if sense is None])
        cells.refuse(
            column, unclear, "and Fairshot does not know what that means. Say so in the mapping, or correct the row."
        )
        senses = pd.Series(
            [sense | (meanings.get(word) or set()) for sense, word in zip(senses, column, strict=True)], sheet.index
        )
        if role in ("event", "outcome", "goal"):
            known |= _tells_outcome(column, [sense or frozenset() for sense in meanings.values()], mapping)

    def first(words: tuple[str, ...]) -> pd.Series:
        return senses.map(lambda sense: next((word for word in words if word in sense), None)).astype("str")

    both = senses.map(
        lambda sense: (
            "goal" in sense and "own_goal" not in sense and bool(sense & {"no_goal", "saved", "off_target", "blocked"})
        )
    )
    if both.any():
        cells.refuse(
            sheet[columns.get("goal") or columns.get("outcome") or columns["event"]],
            both,
            "but another cell of the row says the opposite. Correct the row.",
        )
    outcome, stated = first(tables.OUTCOMES), first(("head", *tables.BODY_PARTS))
    likely = _with_rest(stated.mask(stated.isna() & first((tables.HEAD_OR_OTHER,)).notna(), "head"), "head", "foot")
    return pd.DataFrame(
        {
            "is_shot": first(("not_a_shot",)).isna(),
            "own_goal": first(("own_goal",)).notna(),
            "goal": (outcome == "goal").astype(float).where(known | outcome.notna()),
            "outcome": outcome,
            "body_part": likely,
            "body_part_known": stated.notna() | likely.isna(),
            "situation": first(tables.SITUATIONS[::-1]),
        }
    )


def _tells_outcome(column: pd.Series, meanings: list[Senses], mapping: SheetMapping) -> pd.Series:
    """Where only goals are marked, a blank is no goal. Where misses are marked too, a blank is unknown."""
    marks_goals = column_key(column.name) in map(column_key, mapping.values.get("goal", {}))
    if not marks_goals and not any(sense & _ENDINGS for sense in meanings):
        return pd.Series(False, column.index)
    return column.notna() | all(sense & {"goal", "own_goal"} for sense in meanings)


def _with_rest(marked: pd.Series, exception: str, rule: str) -> pd.Series:
    """Where only headers are marked, models take the rest as kicked."""
    return marked.fillna(rule) if set(marked.dropna()) == {exception} else marked


def _sense(key: str, role: str) -> str | None:
    patterns = [*_IN_ROLE.get(role, {}).items(), *_WORDS.items()]
    sense = next((sense for sense, pattern in patterns if re.fullmatch(pattern, key)), None)
    return None if sense == "not_a_shot" and role != "event" else sense or None
