"""What the usual headings mean. Patterns match a heading without its case, spaces and punctuation."""

import re
from collections.abc import Iterable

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
# Wyscout's other counts, by whether they are made without the ball or with it. Duels of any kind are neither.
_DEFENSIVE = (
    r"successfuldefensiveactions|defensiveduels(won)?|slidingtackles(successful)?|shotsblocked|shotsagainst(ontarget)?|"
    r"recoveries(low|medium|high)|(yellow|red)cards"
)
_ATTACKING = (
    r"successfulattackingactions|(nonpenalty|head)goals|(shot|second|third)assists|dribbles|offensiveduels(won)?|"
    r"touchesin(box|penaltyarea)|progressiveruns|accelerations|received(long)?passes|foulssuffered|deepcompletions|"
    r"deepcompleted(crosses|passes)|crossesfrom(left|right)flank|crossestogoaliebox|losses(low|medium|high)|"
    r"((forward|back|lateral|shortmedium|long|smart|key|through)passes|passesto(finalthird|penaltyarea))(accurate)?|"
    r"(passes|crosses|progressivepasses)accurate|(positionalattacks|counterattacks|setpieces)(withshots)?|"
    r"(corners|freekicks)withshots|penaltyareaentries(runs|crosses)?|shots(fromoutsidepenaltyarea)?ontarget|"
    r"shotsfromoutsidepenaltyarea"
)
# Other tables have these too, so they count as Wyscout's only beside its own.
_ATTACKING_ANYWHERE = r"assists|xa|crosses|corners|(direct)?freekicks|offsides|losses"


def wyscout_counts(headings: Iterable[str]) -> dict[str, bool]:
    """Those of the headings that are its counts -> whether they are defensive."""
    keys = {heading: column_key(heading) for heading in headings if "%" not in heading}
    if sum(bool(re.fullmatch(f"{_DEFENSIVE}|{_ATTACKING}", key)) for key in keys.values() if "cards" not in key) < 2:
        return {}
    counts = f"{_DEFENSIVE}|{_ATTACKING}|{_ATTACKING_ANYWHERE}"
    return {heading: bool(re.fullmatch(_DEFENSIVE, key)) for heading, key in keys.items() if re.fullmatch(counts, key)}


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
