"""What must be said beside a number. Pages and commands say the same."""

from fairshot.datasets.dataset import Dataset
from fairshot.needs import Has
from fairshot.presentation.audience import analyst_only
from fairshot.presentation.wording import count

SIMULATED = "Simulated data: these clubs, players and matches are made up."


def of_dataset(dataset: Dataset) -> list[str]:
    """What goes with every number from it."""
    errors, waiting = len(dataset.table("excluded_shots")), dataset.table("overlaps", ["later"])["later"].nunique()
    unknown = int(dataset.table("shots", ["goal"])["goal"].isna().sum()) if Has.OUTCOMES in dataset.has else 0
    return (
        [SIMULATED] * dataset.simulated
        + _of_the_day(dataset)
        + [f"Not counted yet: {count(waiting, 'overlapping file')}. " + analyst_only("Answer on the Data page.")]
        * bool(waiting)
        + [f"Left out as tagging errors: {count(errors, 'shot')}."] * bool(errors)
        + [f"Left out of scores and rankings, with no outcome recorded: {count(unknown, 'shot')}."] * bool(unknown)
    )


def _of_the_day(dataset: Dataset) -> list[str]:
    if not dataset.day:
        return []
    undated = len(dataset.table("undated"))
    left_out = f" Left out, with no date: {count(undated, 'match', 'matches')}." * bool(undated)
    return [
        f"As of {dataset.day:%d %b %Y}: later matches, and the totals of unfinished seasons, are left out.{left_out}"
    ]
