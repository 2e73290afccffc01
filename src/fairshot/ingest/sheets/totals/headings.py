"""What the usual headings mean. Patterns match a heading without its case, spaces and punctuation."""

import re

from fairshot.ingest.sheets.delimited import column_key

# The columns that say what a row is.
_KEYS = {
    "player": r"player(name)?",
    "team": r"(squad|team|club)(name)?",
    "name": r"name",
    "end_year": r"seasonendyear",
    "season": r"season(name)?|year",
    "competition": r"comp|competition(name)?|league",
    "side": r"teamoropponent|foragainst",
    "date": r"(match)?date",
    "match": r"(match|game|fixture)(id)?",
    "round": r"round|matchweek|matchday|gameweek|week|wk",
    "opponent": r"opponent|opp",
    "venue": r"venue|homeaway",
    "position": r"pos|position",
    "born": r"born|playerid",
}
NAME_KEYS = ("player", "team", "name")
# A table with these has a row per event.
_OF_EVENTS = r"(start|end|pos|location|origin)?[xy][12]?|location|timestamp|shotid|eventid"

# Numbers go under one label however a file spells them, so that files from different tools line up.
_LABELS = {
    "Possession": r"(avg|average|ball)?(poss|possession)(pct|percent|percentage|share)?",
    "Minutes": r"(min|mins|minutes)(played|playing|playingtime)?",
    "90s": r"(90s|minsper90)(played|playing|playingtime)?",
    "Matches": r"(mp|matches|games)(played|playing|playingtime)?|played|pld",
    "Blocks": r"blocks(blocks|performance)?",
    "Tackles": r"(tkl|tackles)(tackles|performance)?",
    "Interceptions": r"(int|interceptions)(performance)?",
    "Tackles + interceptions": r"tklint|tackles(plus|and)?interceptions",
    "Pressures": r"press(pressures|performance)?|pressures",
    "Clearances": r"clr|clearances",
    "Recoveries": r"recov(performance)?|(ball)?recoveries",
    "Fouls": r"fls(performance)?|fouls(committed)?",
    "xG against": r"xga(expected)?|xg(against|conceded)",
    "Passes": r"passes(attempted)?|atttotal",
    "Progressive passes": r"prgp(progression|passes)?|progressivepasses",
    "Progressive carries": r"prgc(progression|carries)?|progressivecarries",
    "Box entries": r"boxentries",
    "Shots": r"sh(standard|performance)|shots",
    "xG": r"xg(expected|for)?",
    "Goals": r"gls(performance)?|goals(for|scored)?|gf",
    "Goals against": r"ga|goals(against|conceded)",
    "Points": r"pts|points",
}


def key_of(heading: str) -> str | None:
    return _first_match(_KEYS, column_key(heading))


def label_of(heading: str) -> str | None:
    if "%" in heading and "poss" not in heading.casefold():  # "Tkl%" is no count of tackles
        return None
    return _first_match(_LABELS, column_key(re.sub(r"(?i)\bg\+a\b", "goals and assists", heading)))


def of_events(heading: str) -> bool:
    return re.fullmatch(_OF_EVENTS, column_key(heading)) is not None


def _first_match(patterns: dict[str, str], key: str) -> str | None:
    return next((name for name, pattern in patterns.items() if re.fullmatch(pattern, key)), None)
