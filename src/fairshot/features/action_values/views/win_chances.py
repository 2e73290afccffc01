"""Win probability through a match, and how far it can be trusted."""

import pandas as pd

from fairshot.errors import NeedsData
from fairshot.features.action_values.analysis.win_chances import LEAST_MATCHES, MODEL, WinChances
from fairshot.features.xg.views import model_notes
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts.lines import lines
from fairshot.presentation.view import Chart, Column, Figure, Figures, Table, View, scope_of
from fairshot.presentation.wording import count

_RESULTS = {"win": "Home win", "draw": "Draw", "loss": "Away win"}
_RESULTS_ANYWHERE = {"win": "One side's win", "draw": "Draw", "loss": "The other's win"}
_RPS = "Ranked probability score: the squared error of the chances of the three results. Lower is better."
BIN_COLUMNS = [
    Column("model", "Chance of"),
    Column("predicted", "Forecast", "%.4f"),
    Column("observed", "Happened", "%.4f"),
    Column("low", "Likely low", "%.4f", "95%, by resampling matches."),
    Column("high", "Likely high", "%.4f"),
    Column("count", "Moments", "%,d"),
]


def calibration_chart(title: str, bins: pd.DataFrame, caption: str) -> Chart:
    curve, ends = bins.set_index("predicted"), [0, bins["predicted"].max()]
    figure = lines(
        {"Held out": curve["observed"]},
        "Forecast",
        "Happened",
        (".0%", ".0%") if ends[1] > 0.08 else (".1%", ".1%"),
        dots=True,
        guide=("Perfect", pd.Series(ends, ends)),
        band=(curve["low"], curve["high"]),
    )
    return Chart(title, figure, caption)


def quality(chances: WinChances) -> View:
    scores, bins = chances.quality, chances.calibration
    if not scores or bins is None:
        raise NeedsData(f"Checking win probability needs {LEAST_MATCHES} matches with dates. Add dates.")
    how = "better than" if scores["low"] > 0 else "worse than" if scores["high"] < 0 else "not clearly better than"
    venues = chances.played.matches["venue"]
    called = _RESULTS if venues.all() else _RESULTS_ANYWHERE
    home, draw, away = (calibration_chart(name, bins[bins["model"] == key], "") for key, name in called.items())
    off = bins[~bins["predicted"].between(bins["low"], bins["high"])]
    return View(
        chances.dataset,
        (
            f"On {count(scores['matches'], 'later match', 'later matches')}, the live win probability was {how} a "
            "guess from just the score and the time left."
        ),
        (
            f"Knowing the teams' strength and any red cards cuts its error by {scores['skill']:.1%} (likely "
            f"{scores['low']:.1%} to {scores['high']:.1%}). A 70% chance should come true 7 times in 10: "
            f"of {len(bins)} such checks, {len(off)} failed, and luck alone fails about 1 in 20. "
        )
        + analyst_only("Each match's own line is on the Match report page."),
        notes=model_notes.if_outgrown(MODEL, chances.pin, len(chances.played.matches)),
        blocks=[
            Figures(
                [
                    Figure("Ranked probability score", f"{scores['score']:.4f}", _RPS),
                    Figure("Score and time alone", f"{scores['base']:.4f}", _RPS),
                ]
            ),
            (home, away),
            draw,
            Table("Calibration of win probability", bins.assign(model=bins["model"].map(called)), BIN_COLUMNS),
        ],
        method="The last three fifths of the matches are forecast every five minutes, by models fitted on earlier "
        f"days. Intervals are 95%, by resampling matches. In use: {model_notes.version(MODEL, chances.pin)}",
        scope=scope_of(chances.dataset),
    )
