"""What a dossier needs, asked for after an import."""

from fairshot.datasets.dataset import Dataset
from fairshot.features.dossier import analysis
from fairshot.features.finishing.analysis.forecast import forecast


def first_player(dataset: Dataset) -> None:
    """Nearly all of the work is the league's, and serves every other player too."""
    if analysis.is_possible(dataset):
        analysis.dossier(dataset, analysis.players(dataset).index[0])
    forecast(dataset)
