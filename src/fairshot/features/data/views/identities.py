"""Which clubs and players of different providers are the same."""

import pandas as pd

from fairshot import tables
from fairshot.datasets.dataset import Dataset
from fairshot.presentation.view import Column, Table
from fairshot.presentation.wording import count

_COLUMNS = [Column("what", "What"), Column("this", "This"), Column("that", "Is"), Column("why", "Because")]


def described(dataset: Dataset) -> pd.DataFrame:
    """Each link with both names and their providers, as `this` and `that`. Teams come first: players follow them."""
    links = dataset.table("links")
    for column, side in (("this", "absorbed"), ("that", "kept")):
        source = tables.provider_of(links[side]).map(tables.PROVIDERS).astype("str").fillna("a table of totals")
        links[column] = links[f"{side}_name"] + " (" + source + ")"
    return links


def summary(links: pd.DataFrame) -> str:
    joined, waiting = links[links["joined"]].groupby("what")["kept"].nunique(), int((~links["joined"]).sum())
    said = f"Joined: {count(joined.get('Team', 0), 'team')} and {count(joined.get('Player', 0), 'player')}."
    return said + f" {count(waiting, 'pair waits', 'pairs wait')} for your answer, and until then stay apart." * bool(
        waiting
    )


def table(joined: pd.DataFrame) -> Table:
    return Table("Links", joined, _COLUMNS, id_column="absorbed")
