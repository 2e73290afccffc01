"""What Explain needs, asked for after an import."""

from fairshot.datasets.dataset import Dataset
from fairshot.features.xg.analysis import explain, interpretation


def explanation(dataset: Dataset) -> None:
    explain.explanation(dataset)
    interpretation.uncertainty(dataset)
