"""The held-out scores of the model in use, or of any learner on any split."""

from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

from fairshot.datasets.dataset import Dataset
from fairshot.errors import NeedsData
from fairshot.features.model_lab.analysis import lab
from fairshot.features.xg.analysis import model_quality, post_shot
from fairshot.features.xg.analysis import xg as pinned
from fairshot.features.xg.analysis.pinning import Pinned
from fairshot.features.xg.views import model_notes
from fairshot.methods.xg.recipe import Recipe
from fairshot.presentation.commands import Option, Record, command, note
from fairshot.stats.fitting.learners import Learner
from fairshot.stats.splits import Split


@command
def xg(
    dataset: Dataset,
    *,
    model: Annotated[Learner | None, Option("default: the model in use")] = None,
    split: Annotated[Split, Option("what is held out")] = "match",
    refit: Annotated[bool, Option("fit the dataset's xG and post-shot models again, on all that it now holds")] = False,
) -> Record:
    """The held-out scores of the xG in use, beside Fairshot's own model, the base rate and the provider's xG."""
    kinds: list[Pinned[Any]] = [pinned.MODEL, post_shot.MODEL]
    for kind in kinds * refit:
        with suppress(NeedsData):  # it no longer has shots for that model
            if moved := kind.refit_if_pinned(dataset):
                note(model_notes.what_moved(moved))
    scored = pinned.scored(dataset)
    if in_use := split == "match" and (not model or (model == "default" and not scored.name)):
        note(f"These are the scores of {scored.title}." * bool(scored.name), *model_notes.of_model(scored))
        if gain := model_quality.refit_gain(dataset):
            note(model_notes.of_gain(gain))
        shots = scored.shots
    elif not model or model == "default":
        shots = lab.as_in_use(dataset, split)
    else:
        shots = lab.trial(dataset, Recipe(model), split).shots
    quality = model_quality.model_quality(dataset) if in_use else model_quality.quality_of(dataset, shots)
    answer = Record(
        shots=len(scored.shots),
        goals=int(scored.shots["goal"].sum()),
        shots_scored=len(shots),
        model=asdict(quality.model),
        own=asdict(quality.own),
        combined=bool(shots["combined"].any()),
        base_rate=asdict(quality.base_rate),
        provider=quality.provider and asdict(quality.provider) | {"shots": quality.provider_shots},
        model_version=scored.pin.number if in_use else None,
        model_name=scored.name if in_use and scored.name else None,
        reference_models=scored.borrowed if in_use else [],
        simulated=dataset.simulated,
    )
    if quality.model_on_provider_shots:
        answer["model_on_provider_shots"] = asdict(quality.model_on_provider_shots)
    return answer
