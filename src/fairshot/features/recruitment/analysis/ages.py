"""Players' ages, from the table that the analyst has uploaded."""

from datetime import date

import msgspec
import pandas as pd

from fairshot.datasets import names
from fairshot.datasets.dataset import Dataset
from fairshot.datasets.stored import stored
from fairshot.errors import BadFile
from fairshot.ingest.assembly.identities import profile_ids
from fairshot.methods.players import ages
from fairshot.workspace.records.saved import Person, PlayerTable


def upload(dataset: Dataset, file_name: str, content: bytes, encoding: str | None = None) -> None:
    """It takes the place of the last one, unless it is bad or names nobody here."""
    from fairshot.ingest.sheets.player_table import read_player_table

    try:
        read = read_player_table(content, encoding)
    except BadFile as error:
        raise BadFile(f"{file_name}{',' if str(error).startswith('row ') else ':'} {error}") from error
    table = PlayerTable(
        tuple(Person(**row) for row in read.astype(object).where(read.notna(), None).to_dict("records"))
    )
    if (rows := _identified(dataset, table, date.today()))["player_id"].isna().all():
        first = rows.iloc[0]
        raise BadFile(
            f"{file_name}: no row fits a player of {dataset.name}. Row {first['row']}, {first['player']}: "
            f"{first['problem'].lower()}. Names must be spelt as they are here."
        )
    dataset.save(table)


def remove(dataset: Dataset) -> None:
    dataset.delete(PlayerTable(()))


def uploaded(dataset: Dataset) -> pd.DataFrame | None:
    """The table's rows, each with its `years` and its `player_id` or `problem`. Later arrivals are found too."""
    return next(
        (_identified(dataset, table, date.today()) for table in dataset.saved(PlayerTable)),
        None,
    )


def as_given(dataset: Dataset) -> pd.DataFrame:
    """`player_id`, `born`, `birth_year` and `age`, for the rows of the uploaded table that fit someone."""
    return _as_given(dataset, dataset.saved(PlayerTable), date.today())


@stored()
def _as_given(dataset: Dataset, tables: list[PlayerTable], _today: date) -> pd.DataFrame:
    people = [msgspec.structs.asdict(person) for table in tables for person in table.people]
    table = pd.DataFrame(people, columns=["born", "birth_year", "age"]).astype({"birth_year": float, "age": float})
    ids = pd.Series(dtype="str") if (rows := uploaded(dataset)) is None else rows["player_id"]
    return table.assign(born=pd.to_datetime(table["born"]), player_id=ids).dropna(subset="player_id")


def by_player(dataset: Dataset) -> pd.Series:
    """From the table of ages, or else from a date or year of birth in the dataset's files."""
    profiles = dataset.table("profiles").assign(age=float("nan"))  # a file's age is that of some day in the past
    ids = profile_ids(profiles)
    years = (
        ages.age_on(date.today(), profiles).groupby(ids.map(dataset.merges).astype("str").fillna(ids)).first().dropna()
    )
    return (
        years
        if (rows := uploaded(dataset)) is None
        else rows.groupby("player_id")["years"].first().combine_first(years)
    )


@stored(version=2)
def _identified(dataset: Dataset, table: PlayerTable, today: date) -> pd.DataFrame:
    people = pd.DataFrame(map(msgspec.structs.asdict, table.people))
    people["years"] = ages.age_on(today, people)
    # Everyone with a name, for a namesake who never shot is still somebody else.
    players = dataset.table("players").set_index("player_id")[["name"]].join(names.everyone(dataset)["teams"])
    players["teams"] = [teams if isinstance(teams, list) else [] for teams in players["teams"]]
    return people[["row", "player", "team", "years"]].join(ages.identify(people, players))
