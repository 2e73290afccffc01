"""A mapping, and the one that a sheet's headings propose."""

import re
from collections.abc import Iterable
from typing import Literal

import msgspec

from fairshot.errors import BadFile
from fairshot.ingest.sheets.delimited import column_key
from fairshot.ingest.sheets.own.coordinates import SYSTEMS, Coordinates
from fairshot.spelling import name_key

MARKER = "fairshot_mappings"

# What a column can be -> its name on the page, and the headings that propose it, the likeliest first.
ROLES = {
    "x": (
        "x",
        r"x",
        r"(shot|start|pos|position|loc|location|coord|coordinate|origin)x|x(1|m|start|pos|position|coord|coordinate|loc|location)",
    ),
    "y": (
        "y",
        r"y",
        r"(shot|start|pos|position|loc|location|coord|coordinate|origin)y|y(1|m|start|pos|position|coord|coordinate|loc|location)",
    ),
    "player": (
        "Player",
        r"player(name)?|shooter|spieler|jugador|joueur",
        r"name|taker",
        r"shirt(no|number)?|jersey(no|number)?",
    ),
    "team": ("Team", r"(team|club|squad)(name)?|equipo|equipe|mannschaft", r"side|teamid", r"teamfor"),
    "outcome": ("Outcome", r"(shot)?(outcome|result)(name)?|resultado|ergebnis|resultat"),
    "goal": ("Goal, as yes or no", r"(is)?goal|scored|tor|gol"),
    "event": ("Kind of event", r"event(type|name)?|action(type)?", r"(shot)?type(name)?"),
    "body_part": ("Body part", r"(shot)?bodypart(name)?|body|foot", r"shottype|(is)?head(er|ed)?"),
    "situation": ("Situation", r"situation|(play)?pattern|phase(ofplay)?", r"setpiece|(shot)?type"),
    "penalty": ("Penalty, as yes or no", r"(is)?pen(alty)?"),
    "own_goal": ("Own goal, as yes or no", r"(is)?owngoal|og"),
    "match": ("Match", r"(match|game|fixture)(id|name|no|number)?|spiel|partido", r"round|matchday|gameweek|week"),
    "date": ("Date", r"(match|game)?date|datum|fecha"),
    "opponent": ("Opponent", r"opponent(name)?|opposition|opp|against|vs|gegner|rival"),
    "home_team": ("Home team", r"home(team)?"),
    "away_team": ("Away team", r"away(team)?"),
    "minute": ("Minute", r"min(ute)?s?|minuto", r"time|clock"),
    "period": ("Half", r"period(id)?|half"),
    "competition": ("Competition", r"competition(name)?|league|comp"),
    "season": ("Season", r"season(name)?|saison"),
    "provider_xg": ("Your own xG", r"providerxg", r"xg|expectedgoals?"),
    "player_id": ("Player's id", r"playerid"),
    "shot_id": ("Shot's id", r"shotid", r"(event)?id"),
    "provider": ("Provider", r"provider"),
}
WORD_ROLES = ("event", "outcome", "goal", "body_part", "situation", "penalty", "own_goal")
Meaning = Literal["goal", "head", "penalty", "free_kick", "own_goal", "not_a_shot", "other"]

TEMPLATE = (
    *("shot_id", "competition", "season", "match", "date", "team", "opponent", "player_id", "player"),
    *("period", "minute", "x", "y", "body_part", "situation", "goal", "provider_xg"),
)


class SheetMapping(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    coordinates: Coordinates
    columns: dict[str, str | None] = {}  # role -> heading; roles that are not named go by the proposal
    values: dict[Meaning, dict[str, list[str | int | bool]]] = {}  # meaning -> heading -> the words for it
    dates: Literal["day-first", "month-first"] | None = None
    own_goals_under: Literal["conceding team", "scoring team"] = "conceding team"
    layout: str = ""  # if set, it is for sheets with just these columns
    only: str = ""  # if set, it is for files with this in their path

    def offered_to(self, layout: str, path: str) -> bool:
        return self.layout in ("", layout) and self.only in path

    def to_json(self) -> str:
        return msgspec.json.encode(self, order="deterministic").decode()

    def for_people(self) -> str:
        """To be saved, and given to the command line."""
        return msgspec.json.format(msgspec.structs.replace(self, layout="", only="").to_json())


def from_json(content: bytes | str) -> SheetMapping:
    try:
        mapping = msgspec.json.decode(content, type=SheetMapping)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        systems = f" The systems are {', '.join(SYSTEMS)}." * ("system" in str(error))
        raise BadFile(f"is not a mapping: {error}.{systems}") from error
    if unknown := sorted(mapping.columns.keys() - ROLES.keys()):
        raise BadFile(f"is not a mapping: a column cannot be {unknown[0]!r}, only one of {', '.join(ROLES)}.")
    return mapping


def proposed_columns(headings: Iterable[str]) -> dict[str, str]:
    """Role -> heading. Every role's likeliest headings are tried before any role's less likely ones."""
    free = {heading: column_key(name_key(re.sub(r"\(.*\)|\[.*\]", "", heading))) for heading in headings}
    proposed: dict[str, str] = {}
    for rank in (1, 2, 3):
        for role, patterns in ROLES.items():
            if role in proposed or rank >= len(patterns):
                continue
            if heading := next((heading for heading, key in free.items() if re.fullmatch(patterns[rank], key)), None):
                proposed[role] = heading
                del free[heading]
    return proposed


def layout_of(headings: Iterable[str]) -> str:
    """The same for sheets with the same columns, in any order and spelling."""
    return " ".join(sorted(filter(None, map(column_key, headings))))


def is_template(headings: Iterable[str]) -> bool:
    """Only its telling columns vouch for metres: many sheets have a team, a player, an x and a y."""
    keys = set(map(column_key, headings))
    return {"x", "y", "providerxg"} <= keys and len(keys.intersection(map(column_key, TEMPLATE))) >= len(TEMPLATE) / 2
