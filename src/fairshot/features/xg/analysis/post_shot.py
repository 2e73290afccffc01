"""Every shot on target with its xGOT."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from fairshot import pitch, tables
from fairshot.datasets import freeze_frames
from fairshot.datasets.dataset import Dataset
from fairshot.errors import FairshotError, NeedsData
from fairshot.features.xg.analysis import references, xg
from fairshot.methods.xg import features, post_shot, stored_format
from fairshot.methods.xg.cross_fit import CrossFit
from fairshot.methods.xg.model import OWN
from fairshot.methods.xg.reference import Reference
from fairshot.tables import SUPPLIED_BY, Has
from fairshot.workspace import results
from fairshot.workspace.disk import seals
from fairshot.workspace.records import saved
from fairshot.workspace.records.saved import PostShotModel
from fairshot.workspace.results import Output, Result

METHOD_VERSION = 3
_USUAL_SAVE_X = pitch.LENGTH_M - 2
_BEYOND_POST_M = 0.2  # a ball that far outside the frame was not on target
_TELLING_SAVES = 2


@dataclass(frozen=True)
class OnTarget:
    """Non-penalty shots on target, with `goal_y` at the line, held-out `xgot`, its `source`, and `outside_xgot`."""

    dataset: Dataset
    result: Result

    @property
    def shots(self) -> pd.DataFrame:
        return self.result.table("shots")

    @property
    def features(self) -> pd.DataFrame:
        return features.with_levels(self.result.table("features"))

    @property
    def reference(self) -> str:
        """Its data and credit."""
        return str(self.result.facts["reference"])

    @property
    def bayesian(self) -> bool:
        return bool(self.result.facts.get("bayesian"))

    @property
    def unplaced(self) -> int:
        """Shots on target that are left out, for want of a placement."""
        return int(self.result.facts["unplaced"])


def on_target(dataset: Dataset) -> OnTarget:
    """With the Bayesian model's xGOT, if the analyst has chosen that."""
    found, model = by_default(dataset), chosen(dataset)
    if model is None:
        return found

    def rescored() -> Output:
        shots, fit = found.shots, stored_format.decode(model.model, CrossFit)
        own = shots[tables.provider_of(shots["shot_id"]) == model.provider]
        if len(own):
            shots.loc[own.index, "xgot"] = post_shot.predict(fit, own, found.features)
            shots.loc[own.index, "source"] = OWN
        facts = found.result.facts | {"bayesian": True}
        return Output({"shots": shots, "features": found.result.table("features")}, facts)

    return OnTarget(dataset, dataset.at_once(results.key_for("xgot-chosen", found.result.key, model), rescored))


def chosen(dataset: Dataset) -> PostShotModel | None:
    """Undoing an upload sets aside a model that learnt from it."""
    kept = saved.listed(dataset.workspace, dataset.id, PostShotModel)
    return next((model for model in kept if xg.uploads(dataset).issuperset(model.uploads)), None)


def reference_in_use(dataset: Dataset) -> Reference:
    return references.own(dataset.workspace, post_shot.KIND) or post_shot.shipped()


def by_default(dataset: Dataset) -> OnTarget:
    dataset.require(Has.SHOTS, Has.OUTCOMES, Has.PLACEMENT)
    scored = xg.scored(dataset)
    if not post_shot.placed(scored.shots).any():
        raise NeedsData(
            f"{dataset.name} does not say where both its goals and its saved shots were placed. "
            f"Add {SUPPLIED_BY[Has.PLACEMENT]}."
        )
    key = results.key_for("xgot", METHOD_VERSION, scored.result.key, references.fingerprint(dataset.workspace))
    return OnTarget(dataset, dataset.in_job(key, "Fitting the post-shot model", _score))


def refit_reference(dataset: Dataset, credit: str, folder: Path) -> Path:
    """Fits the model that small datasets borrow, and writes it into `folder`."""
    if dataset.simulated:
        raise FairshotError("A reference model scores real shots, so it cannot be fitted on simulated ones.")
    found, matches = on_target(dataset), dataset.table("matches")
    covered = ", ".join(sorted(set(matches["competition"] + " " + matches["season"])))
    providers = " and ".join(tables.PROVIDERS[name] for name in dataset.providers)
    trained_on = f"{len(found.shots):,} {providers} shots on target of {covered}"
    fitted = post_shot.fit_reference(found.shots, found.features, trained_on, credit)
    return seals.write(folder / f"{post_shot.KIND}.json", fitted.to_json())


def placed_in_goal_mouth(shots: pd.DataFrame, end_x: pd.Series, season: pd.Series) -> pd.Series:
    """Whether each shot's season gives a save's `end_y` in the goal mouth, though its `end_x` is at the keeper.

    StatsBomb's early collections do, and carrying those saves on would put them by the post. Every save was on
    target, so the right reading is the one that leaves fewer of them wide.
    """
    onwards = (pitch.LENGTH_M - shots["x"]) / (end_x - shots["x"]).where(end_x > shots["x"])
    carried_on = shots["y"] + (shots["end_y"] - shots["y"]) * onwards
    wide_as_given, wide_carried_on = (
        ((y - pitch.CENTRE_Y).abs() > pitch.GOAL_WIDTH_M / 2 + _BEYOND_POST_M).groupby(season).transform("sum")
        for y in (shots["end_y"].where(onwards.notna()), carried_on)
    )
    return wide_carried_on - wide_as_given >= _TELLING_SAVES


def _score(dataset: Dataset) -> Output:
    scored = xg.scored(dataset)
    shots = scored.shots[post_shot.placed(scored.shots)]
    end_x = _end_x(dataset, shots)
    season = shots[["match_id"]].join(dataset.table("matches").set_index("match_id"), on="match_id")
    end_x = end_x.mask(placed_in_goal_mouth(shots, end_x, season["competition"] + "/" + season["season"]))
    shots = shots.assign(goal_y=post_shot.at_goal_line(shots, end_x))
    known = post_shot.post_shot_features(shots, scored.features.loc[shots.index], dataset.table("freeze_frames"))
    reference = reference_in_use(dataset)
    rated = post_shot.xgot(shots, known, reference, dataset.runner.report)
    return Output(
        {"shots": shots.drop(columns="source").join(rated), "features": known},
        {
            "reference": f"{reference.trained_on}. {reference.credit}".strip(),
            "unplaced": int(scored.shots["outcome"].isin(post_shot.ON_TARGET).sum()) - len(shots),
        },
    )


def _end_x(dataset: Dataset, shots: pd.DataFrame) -> pd.Series:
    """How far up the pitch a StatsBomb save's `end_y` was taken. Other placements are at the goal line already.

    Exports of shots alone have no actions to say, so the keeper's place in the freeze frame stands in.
    """
    saves = shots["shot_id"][(tables.provider_of(shots["shot_id"]) == "statsbomb") & (shots["outcome"] == "saved")]
    ends = [freeze_frames.keepers(dataset).set_index("shot_id")["x"]]
    for actions in dataset.actions(["action_id", "type", "end_x"], shots.loc[saves.index, "match_id"].unique()):
        ends.append(actions[actions["type"].isin(tables.SHOT_TYPES)].set_index("action_id")["end_x"])
    known = pd.concat(ends).groupby(level=0).last()
    return known.reindex(saves).set_axis(saves.index).fillna(_USUAL_SAVE_X).reindex(shots.index)
