"""A named model as a zip: the model as JSON, and its card as a page."""

import io
import zipfile

import msgspec

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.features.model_lab.analysis import named_models
from fairshot.features.model_lab.views import model_card
from fairshot.presentation.reports import report
from fairshot.workspace.records.saved import NamedModel


def archive(dataset: Dataset, named: NamedModel) -> bytes:
    """The card credits the model's own data, whichever dataset is open."""
    card = named_models.card_of(named)
    section = msgspec.structs.replace(
        report.freeze(model_card.card(dataset, card)), warnings=[], providers=list(card.providers)
    )
    title = "Model card" + " (simulated data)" * (tables.SIMULATED in card.providers)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(named_models.MODEL_FILE, named_models.to_json(dataset, named))
        zipped.writestr("model-card.html", report.html(dataset.workspace, title, "", [section]))
    return content.getvalue()
