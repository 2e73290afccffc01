"""Who moves the ball into danger?"""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.features.action_values.analysis import action_values
from fairshot.features.action_values.analysis.action_values import Valued, models_of
from fairshot.features.action_values.analysis.value_tables import SHOTS, Choice, Shown, ValueTables, kinds_of
from fairshot.features.action_values.views.win_chances import BIN_COLUMNS, calibration_chart
from fairshot.features.xg.views import model_notes
from fairshot.methods.values.totals import LEAST_MATCHES
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.charts import value_maps
from fairshot.presentation.charts.pitch_images import Picture
from fairshot.presentation.charts.ranges import ranges
from fairshot.presentation.view import (
    BAR,
    MATCH,
    PLAYER,
    RANGE,
    TEAM,
    Block,
    Chart,
    Column,
    Table,
    View,
    scope_of,
    stamp,
)
from fairshot.presentation.wording import close_behind, count, listed, lower, ordinal, told_apart, upper
from fairshot.questions import Question, these

_LINE_UPS = "a provider's event files with line-ups"
_TOP, _TOP_ACTIONS, _OWN_ACTIONS = 15, 50, 10
_CALLED = {"xt": "threat added (xT)", "vaep": "value added (VAEP)", "atomic": "value added (Atomic VAEP)"}
_MODELS = {"threat": "Scoring from the move", "scores": "Scoring", "concedes": "Conceding"}
_WORDS = {
    **{"dribble": "Carry", "take_on": "Take-on", "bad_touch": "Bad touch", "goalkick": "Goal kick"},
    **{"throw_in": "Throw-in", "receival": "Receiving", "owngoal": "Own goal", "shot_freekick": "Direct free kick"},
    **{"freekick_crossed": "Crossed free kick", "freekick_short": "Short free kick", "keeper_save": "Save"},
    **{"corner_crossed": "Corner", "corner_short": "Short corner"},
}
_UNFAMILIAR = (
    "Among the rarest 1% of its type, by where it started and ended and what led to it, so its value is less sure."
)
ACTION_COLUMNS = [
    Column("player", "Player", link=PLAYER),
    Column("what", "Action"),
    Column("value", "Value", "%+.3f", bar=BAR),
    Column("match", "Match", link=MATCH),
    Column("day", "Date"),
    Column("clock", "Minute", help="On the match clock; 45+2 is in first-half stoppage time."),
    Column("flag", "Unusual", help=_UNFAMILIAR),
    Column("team", "Team", link=TEAM),
]


def ranking(values: ValueTables, level: str, shown: Shown) -> View:
    rows = values.players(shown) if level == "player" else values.table("team")
    rows = rows[rows["name"].isin(shown.teams)] if level == "team" and shown.teams else rows
    timed, least = values.timed or level == "team", values.least_minutes(shown)
    narrowed = (
        [shown.teams, shown.positions, [f"{least:,} minutes or more"] * bool(least)]
        if level == "player"
        else [shown.teams]
    )
    if rows.empty:
        return _view(values, f"No {level} matches these filters.", "", [], narrowed)
    style, title = _style(values), _title(values, timed)
    top = rows[:_TOP] if level == "player" else rows[:30]
    labels = told_apart(top["name"].mask(top["name"].duplicated(keep=False), top["label"]))
    figure = ranges(
        top.assign(label=labels, value=top["estimate"]), title, "So far", "Likely range (95%)", 0, style[1:]
    )

    def best_of(row: pd.Series) -> Question | None:
        own = values.actions(row["id"] if level == "player" else None)
        best = own[own[f"{level}_id"] == row["id"]].nlargest(_TOP_ACTIONS, "value")
        return these(f"{row['name']}: the {len(best)} actions of most value", best["action_id"])

    who = [Column("team", "Team", link=TEAM), Column("position", "Position")] if level == "player" else []
    columns = [
        Column("name", level.title(), link=(PLAYER if level == "player" else TEAM).by("id")),
        *who,
        Column("matches", "Matches", "%d"),
        *([Column("minutes", "Minutes", "%,d"), Column("value", "Total", "%.2f")] if timed else []),
        Column("estimate", "Per 90" if timed else "Total", style, door=best_of, bar=RANGE),
        Column(
            "low", "Likely low", style, f"The likely range (95%). It needs {LEAST_MATCHES} matches with such actions."
        ),
        Column("high", "Likely high", style),
        *(Column(kind, kind, style, f"The part that comes from {kind.lower()}.") for kind in values.kinds),
    ]
    blocks: list[Block] = [
        Chart(title, figure, "Where the ranges overlap a lot, the order could be luck."),
        Table(
            f"Every {level}",
            rows.round({"minutes": 0}).reset_index(),
            columns,
            "The columns by type of action add up to the whole figure. "
            + analyst_only("Choose one under Actions to rank by it alone."),
            "id",
            ("name", "estimate", "low", "high"),
        ),
    ]
    return _view(values, *answer(values, level, rows), blocks, narrowed)


def answer(values: ValueTables, level: str, rows: pd.DataFrame) -> tuple[str, str]:
    """About the first of the rows."""
    first, unit = rows.iloc[0], _unit(values, values.timed or level == "team")
    headline = (
        f"{first['name']} {'leads' if level == 'player' else 'lead'} {count(len(rows), level)} for {_name(values)}: "
        "actions worth "
        f"{_style(values) % first['estimate']} {unit}."
    )
    near = int((rows["estimate"][1:] >= first["low"]).sum())
    detail = _interval(values, first, near, level)
    if level == "team":
        detail += " Use it to compare teams: it is not the goals or wins that a team should have had."
    return headline, detail


def player(values: ValueTables, player_id: str, shown: Shown) -> View:
    own, among = values.table("player").loc[player_id], values.players(shown)
    style, title, actions = _style(values), _title(values, values.timed), values.actions(player_id)
    kinds = values.by_kind(player_id)
    kinds = kinds[kinds["estimate"] != 0]
    place = (
        f", {ordinal(among.index.get_loc(player_id) + 1)} of {count(len(among), 'player')}"
        if player_id in among.index
        else ""
    )
    most = kinds["estimate"].nlargest(1)
    source = f" The biggest part comes from {most.index[0].lower()}." if len(kinds) > 1 and most.iloc[0] > 0 else ""
    played = f"{count(own['minutes'], 'minute')} of " if values.timed else ""
    few = " That is under the minimum, so read it with care." * bool(own["minutes"] < values.least_minutes(shown))
    sample = f"From {count(len(actions), 'action')} in {played}{count(own['matches'], 'match', 'matches')}.{few}"
    picture = value_maps.where_added(actions, 2, stamp(values.valued.dataset))
    by_kind = ranges(
        kinds.assign(label=kinds.index, value=kinds["estimate"]), title, "So far", "Likely range (95%)", 0, style[1:]
    )
    blocks: list[Block | tuple[Block, ...]] = [
        (
            Chart("Where the value is added", picture, _where_added(values)),
            Chart("By type of action", by_kind | {"height": max(by_kind["height"], 260)}),
        ),
        action_table("Their best actions", values.top(actions, _OWN_ACTIONS), ACTION_COLUMNS[1:]),
    ]
    headline = (
        f"{own['label']}: {_name(values)} worth {style % own['estimate']} {_unit(values, values.timed)}{place}.{source}"
    )
    return _view(values, headline, f"{sample} {_interval(values, own)}", blocks if len(actions) else [])


@stored()
def _top(dataset: Dataset, method: str, choice: Choice, shown: Shown) -> tuple[pd.DataFrame, Picture] | None:
    values = ValueTables(action_values.valued(dataset, method), choice)
    if (actions := values.actions(shown=shown)).empty:
        return None
    return values.top(actions, _TOP_ACTIONS), value_maps.where_added(actions, 1, stamp(dataset))


def top_actions(values: ValueTables, shown: Shown) -> View:
    method, narrowed = values.valued.method, [shown.teams, shown.positions]
    if not (top := _top(values.valued.dataset, method.key, values.choice, Shown(shown.teams, shown.positions))):
        return _view(values, "No action matches these filters.", "", [], narrowed)
    best, picture = top
    first = in_words(best).iloc[0]
    strange = int(best["unfamiliar"].sum())
    detail = f"Of the top {len(best)}, {count(strange, 'is', 'are')} so unusual that the value is less sure."
    detail = f"{detail} Check those on video." * bool(strange)
    detail += (" Goals top this list. " + analyst_only("Leave out shots to see what led to them.")) * bool(
        (best["goal"] > 0).mean() > 0.5
    )
    blocks: list[Block] = [
        Chart("Where value is added", picture, _where_added(values)),
        action_table("Top actions", best, ACTION_COLUMNS),
    ]
    headline = (
        f"The best single action for {_name(values)} was worth {first['value']:.2f} {method.unit}: {sentence(first)}."
    )
    return _view(values, headline, detail, blocks, narrowed)


def models(valued: Valued) -> View:
    bins, method, quality = valued.calibration.read(), valued.method, valued.quality
    caption = "Most moments carry no danger, so they bunch at the bottom left. The band is a 95% range."
    charts = [calibration_chart(_MODELS[name], bins[bins["model"] == name], caption) for name in quality]
    if surface := valued.surface:
        about = "Of 100 moves that reach each zone, how many end in a goal. This map is fitted on every match."
        charts.insert(0, Chart("Danger by zone (xT)", value_maps.threat_surface(surface, stamp(valued.dataset)), about))
    scores = pd.DataFrame(quality).T.rename(_MODELS).reset_index(names="model")
    scores[["skill", "low", "high"]] *= 100
    columns = [
        Column("model", "Chance of"),
        Column("score", "Brier", "%.5f", "The mean squared error on held-out matches. Lower is better."),
        Column("base", "Base rate's Brier", "%.5f", "Of giving every state the training matches' mean."),
        Column("skill", "Gain", "%.1f%%", "The share of the base rate's error that the model takes away.", bar=RANGE),
        Column("low", "Likely low", "%.1f%%", "95%, by resampling matches."),
        Column("high", "Likely high", "%.1f%%"),
        Column("auc", "AUC", "%.3f", "How often a state before a goal is rated above another."),
        Column("states", "Moments", "%,d"),
    ]
    whose = {"wpa": "VAEP, on which it rests,"}.get(method.key, method.label)
    gains = [f"{it['skill']:.1%} for {_MODELS[name].lower()}" for name, it in quality.items()]
    return View(
        valued.dataset,
        _unproven(valued)
        or f"On matches that it never saw, {whose} predicts goals better than rating every moment the same.",
        (f"Its error is lower by {listed(gains)}. Gains are small because goals are rare. {method.meaning}"),
        blocks=[
            tuple(charts),
            Table("Held-out scores", scores, columns, brief=("model", "score", "base", "skill")),
            Table("Calibration", bins.assign(model=bins["model"].map(_MODELS)), BIN_COLUMNS),
        ],
        method=f"{_versions(valued)} Five folds of whole matches."
        + " A goal itself is not scored as a state: its outcome is already known." * (method.key != "xt"),
        scope=scope_of(valued.dataset),
    )


def notes(values: ValueTables, keepers: bool = True) -> list[str]:
    valued, dataset = values.valued, values.valued.dataset
    used = valued.matches.read()["match_id"].drop_duplicates()
    said = [_unproven(valued), *_outgrown(valued)]
    if left_out := len(dataset.table("matches")) - len(used):
        said.append(f"Left out, since the files lack their passes: {count(left_out, 'match', 'matches')}.")
    if not values.timed:
        said.append(
            "Minutes are not known, so these are totals, which favour those who played most. "
            + analyst_only(f"Add {_LINE_UPS}."),
        )
    elif untimed := int(
        (~values.matches["match_id"].isin(dataset.table("appearances", ["match_id"])["match_id"].unique())).sum()
    ):
        said.append(f"Players' rates leave out {count(untimed, 'match', 'matches')} without line-ups.")
    if tables.provider_of(used).nunique() > 1:
        said.append("Providers record actions differently, so compare players within one provider's matches only.")
    if valued.method.key == "atomic" and "Keeping" in values.kinds and keepers:
        said.append(
            "A keeper's value here mostly counts how busy they were, even though saves are left out. Judge "
            "shot-stopping by goals prevented."
        )
    return list(filter(None, said))


def in_words(actions: pd.DataFrame) -> pd.DataFrame:
    what = actions["type"].map(_WORDS).astype("str").fillna(actions["type"].str.replace("_", " ").str.capitalize())
    what = what.mask(actions["result"] == "fail", what + ", failed").mask(actions["goal"] > 0, "Goal")
    return actions.assign(what=what, day=actions["date"].dt.strftime("%Y-%m-%d"))


def sentence(action: pd.Series) -> str:
    by = f" by {action['player']}" if pd.notna(action["player"]) else ""
    day = f", {action['date']:%d %b %Y}" if pd.notna(action["date"]) else ""
    what = action["what"].lower().replace(", failed", " (failed)")
    return f"{what}{by} in minute {action['clock']} of {action['match']}{day}"


def action_table(title: str, actions: pd.DataFrame, columns: Sequence[Column]) -> Table:
    rows = in_words(actions).assign(flag=actions["unfamiliar"].map({True: "Unusual", False: ""}))
    flagged = bool(actions["unfamiliar"].any())
    columns = [column for column in columns if flagged or column.key != "flag"]
    opened = {"value": lambda row: these(title, [row["action_id"]])}
    columns = [replace(column, door=opened.get(column.key)) for column in columns]
    brief = [column.key for column in columns if column.key not in ("day", "team")]
    return Table(title, rows, columns, f"Unusual: {lower(_UNFAMILIAR)}" * flagged, brief=brief)


def _view(
    values: ValueTables,
    headline: str,
    detail: str,
    blocks: Sequence[Block | tuple[Block, ...]],
    narrowed: Sequence[Sequence[str]] = (),
) -> View:
    dataset, choice = values.valued.dataset, values.choice
    return View(
        dataset,
        headline,
        f"{detail} {values.valued.method.meaning}".strip(),
        notes(values, any("Goalkeeper" in part for part in narrowed)),
        blocks,
        f"{_versions(values.valued)} Each action is valued by a fit that did not see its match. Penalties are left "
        "out. Intervals are 95%, by resampling matches, and take the models as given. Team-mates, opponents and league "
        "are not allowed for.",
        scope_of(dataset, choice.competitions, choice.seasons, *narrowed),
    )


def _versions(valued: Valued) -> str:
    return " ".join(map(model_notes.version, models_of(valued.method.key), valued.pins))


def _outgrown(valued: Valued) -> list[str]:
    """Of the actions' own model. The Win probability tab speaks for the other."""
    matches = valued.matches.read()["match_id"].nunique()
    return model_notes.if_outgrown(models_of(valued.method.key)[0], valued.pins[0], matches)


def _where_added(values: ValueTables) -> str:
    method = values.valued.method
    why = " It is negative near goal, where most passes go away from goal and shots do not count."
    return f"Total value in {method.unit}, by the zone where each action starts." + why * (method.key == "xt")


def _unproven(valued: Valued) -> str:
    weak = [_MODELS[name].lower() for name, scores in valued.quality.items() if not scores["low"] > 0]
    return (
        (
            f"With this much data, the model does not predict {listed(weak)} clearly better than rating every "
            "moment the same, so these values are rough. "
        )
        + analyst_only("Add matches.")
    ) * bool(weak)


def _interval(values: ValueTables, row: pd.Series, near: int = 0, who: str = "") -> str:
    if pd.isna(row["low"]):
        return f"That is from under {LEAST_MATCHES} matches with such actions, so it could well be luck."
    return close_behind(_style(values) % row["low"], _style(values) % row["high"], near, who)


def _name(values: ValueTables) -> str:
    method, every = values.valued.method, kinds_of(values.valued)
    label = _CALLED.get(method.key, lower(method.label))
    if len(values.kinds) == len(every):
        return label
    if set(every) - set(values.kinds) == {SHOTS}:
        return f"{label} without shots"
    return f"{label} from {listed([kind.lower() for kind in values.kinds], 8)}"


def _title(values: ValueTables, timed: bool) -> str:
    return f"{upper(_name(values))}, {'per 90' if timed else 'in total'}"


def _unit(values: ValueTables, timed: bool) -> str:
    return f"{values.valued.method.unit} {'per 90' if timed else 'in total'}"


def _style(values: ValueTables) -> str:
    return "%.3f" if values.valued.method.key == "wpa" else "%.2f"
