"""Cells that people leave blank, or merge, because they would repeat the row above."""

from collections.abc import Mapping

import pandas as pd

from fairshot.ingest.sheets import cells
from fairshot.spelling import name_key

_OF_A_MATCH = ("match", "date", "home_team", "away_team", "opponent")


def filled_down(sheet: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
    """A row that says nothing else of its match belongs to the one above. One in doubt is refused."""
    gaps = {role: name for role, name in columns.items() if 0 < sheet[name].count() < len(sheet)}
    if not gaps.keys() & {*_OF_A_MATCH, "competition", "season", "period", "team"}:
        return sheet
    sheet = sheet.copy()
    naming = [columns[role] for role in _OF_A_MATCH if role in columns and sheet[columns[role]].count()]
    if {"team", "opponent"} <= columns.keys() and len(naming) > 1:
        sides = set(zip(*(_keys(sheet[columns[role]]).fillna(role) for role in ("team", "opponent")), strict=True))
        if any(team != opponent and (opponent, team) in sides for team, opponent in sides):
            naming.remove(columns["opponent"])  # it changes within a match
    match = _matches(sheet[naming].apply(_keys)) if naming else pd.Series(0, sheet.index)
    if naming:
        _refuse_strays(sheet[naming], match)
    for role, name in gaps.items():
        column = sheet[name]
        if role in ("competition", "season") and _typed_once(column):
            sheet[name] = column.ffill()
        elif name in naming or role in ("competition", "season") or (role == "period" and _typed_once(column, match)):
            sheet[name] = column.groupby(match).ffill()
        elif role == "team":
            sheet[name] = _teams(column, sheet.get(columns.get("player")), match)
    return sheet


def _keys(column: pd.Series) -> pd.Series:
    return column.map(name_key, na_action="ignore").astype("str")


def _matches(naming: pd.DataFrame) -> pd.Series:
    """Numbers the runs of rows in which no filled cell departs from the run's first row."""
    numbers, number, current = [], 0, [""] * naming.shape[1]
    for row in naming.fillna("").to_numpy().tolist():
        if any(cell and cell != known for cell, known in zip(row, current, strict=True)):
            number, current = number + 1, row
        numbers.append(number)
    return pd.Series(numbers, naming.index)


def _typed_once(column: pd.Series, match: pd.Series | None = None) -> bool:
    """Whether a value is written only where it begins."""
    keys = _keys(column)
    return not (keys == (keys if match is None else keys.groupby(match)).shift()).any()


def _refuse_strays(naming: pd.DataFrame, match: pd.Series) -> None:
    """In a sheet that names the match in every row, a blank row between two matches could be either's."""
    named = naming.notna().any(axis=1)
    if (named & named.shift(fill_value=False) & ~match.diff().astype(bool)).any():
        own = match.where(named)
        between = ~named & (own.ffill().fillna(-1) != own.bfill().fillna(own.ffill()))
    else:
        between = ~named.cummax()
    cells.refuse(naming.iloc[:, 0], between, "so the row could belong to any match. Fill it in.")


def _teams(team: pd.Series, player: pd.Series | None, match: pd.Series) -> pd.Series:
    """A shot given to the wrong side would go unnoticed, so only a sure team is filled in."""
    if _keys(team).nunique() == 1 and team.notna().iloc[0] and team[match.duplicated()].isna().all():
        return team.ffill()
    if player is not None:
        teams = _keys(team).groupby(_keys(player)).transform("nunique")
        team = team.fillna(team.groupby(_keys(player)).transform("first").where(teams == 1))
    return cells.filled(team)
