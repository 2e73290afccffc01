"""`fairshot xg` and `fairshot explain`."""

import argparse
import json
from dataclasses import asdict

import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.features.model_lab.analysis import lab
from fairshot.features.xg.analysis import explain, interpretation, model_quality, xg
from fairshot.features.xg.views import model_notes
from fairshot.methods.xg import features
from fairshot.methods.xg.recipe import Recipe
from fairshot.shell.cli.output import note, notes, print_csv


def scores(dataset: Dataset, arguments: argparse.Namespace) -> None:
    if arguments.refit and xg.pins(dataset):
        xg.refit(dataset, xg.next_version(dataset))
        if moved := model_quality.movement(dataset):
            note(model_notes.what_moved(moved))
    scored = xg.scored(dataset)
    in_use = arguments.split == "match" and (not arguments.model or (arguments.model == "default" and not scored.name))
    if in_use:
        notes([f"These are the scores of {scored.title}."] * bool(scored.name) + model_notes.of_model(scored))
        shots, version, borrowed = scored.shots, scored.pin.number, scored.borrowed
    else:
        recipe = Recipe(arguments.model or "default")
        shots, version, borrowed = lab.trial(dataset, recipe, arguments.split).shots, None, []
    quality = model_quality.quality_of(dataset, scored, shots)
    report = {
        "shots": len(scored.shots),
        "goals": int(scored.shots["goal"].sum()),
        "shots_scored": len(shots),
        "model": asdict(quality.model),
        "base_rate": asdict(quality.base_rate),
        "provider": quality.provider and asdict(quality.provider) | {"shots": quality.provider_shots},
        "model_version": version,
        "model_name": scored.name if in_use and scored.name else None,
        "reference_models": borrowed,
        "simulated": dataset.simulated,
    }
    if quality.model_on_provider_shots:
        report["model_on_provider_shots"] = asdict(quality.model_on_provider_shots)
    print(json.dumps(report, indent=2))


def explanation(dataset: Dataset, arguments: argparse.Namespace) -> None:
    explained = explain.explanation(dataset)
    notes(model_notes.of_model(explained.scored))
    ids = names.public_ids(dataset, explained.shots["shot_id"])
    columns = list(dict.fromkeys([*features.NAMES, *explained.shap]))
    shap = explained.shap.reindex(columns=columns, fill_value=0.0).add_prefix("shap_")
    uncertainty = interpretation.uncertainty(dataset).shots
    table = pd.DataFrame({"shot_id": ids, "xg": explained.shots["xg"], "base": explained.base}).join(shap)
    print_csv(
        table.assign(
            xg_low=uncertainty["low"], xg_high=uncertainty["high"], unfamiliar=uncertainty["unfamiliar"].astype(int)
        )
    )
