"""What a dataset may hold, and which files supply it."""

from enum import StrEnum


class Has(StrEnum):
    """What a dataset may hold."""

    SHOTS = "Shots"
    OUTCOMES = "Shots' outcomes"
    FREEZE_FRAMES = "Freeze frames"
    PLACEMENT = "Shot placement"
    ALL_EVENTS = "All events"
    MINUTES = "Minutes and positions"
    DATES = "Dates"
    PROVIDER_XG = "Provider's xG"
    TOTALS = "Tables of totals"


LACKING = {  # each follows "has no"
    Has.SHOTS: "shots",
    Has.OUTCOMES: "record of which shots were goals",
    Has.FREEZE_FRAMES: "freeze frames, which show where the players stood at a shot",
    Has.PLACEMENT: "record of where in the goal shots went",
    Has.ALL_EVENTS: "match with its passes, tackles and other events",
    Has.MINUTES: "minutes played or positions",
    Has.DATES: "match dates",
    Has.PROVIDER_XG: "xG from its provider",
    Has.TOTALS: "tables of totals",
}
SUPPLIED_BY = {
    Has.SHOTS: "a provider's event files, Understat's shots, or your own sheet of shots",
    Has.OUTCOMES: "a column that says which shots were goals",
    Has.FREEZE_FRAMES: "StatsBomb event files",
    Has.PLACEMENT: "event files from StatsBomb, Opta, WhoScored or Wyscout",
    Has.ALL_EVENTS: "a provider's event files",
    Has.MINUTES: "a provider's event files with line-ups, or Understat's player files",
    Has.DATES: "the provider's match file, or a date column",
    Has.PROVIDER_XG: "files that carry the provider's own xG",
    Has.TOTALS: "a CSV or an FBref download with a row for each team, match or player",
}
