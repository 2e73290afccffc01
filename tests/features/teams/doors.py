"""Holding every door of a view to the count that it stands beside."""

import re

import pandas as pd

from fairshot.datasets import fixtures
from fairshot.features.finder.analysis.finding import find
from fairshot.features.match.analysis import match_story
from fairshot.features.match.views.match import match
from fairshot.features.opponent.analysis.briefing import scouted
from fairshot.features.opponent.views.briefing import briefing
from fairshot.features.set_pieces.analysis import SetPieces
from fairshot.features.set_pieces.views import set_pieces
from fairshot.features.team_style.analysis import teams
from fairshot.features.team_style.views.team import team_profile
from fairshot.presentation.charts import marks
from fairshot.presentation.view import Chart, Points, Table
from fairshot.questions import read


def every_view(dataset, team_id, our_id=None):
    team, played = teams.team(dataset, team_id), fixtures.sides(dataset).query("team_id == @team_id")
    return {
        "match": match(match_story(dataset, played["match_id"].iloc[-1], team_id)),
        "opponent": briefing(scouted(dataset, team_id, our_id=our_id)),
        "team": team_profile(team),
        "set pieces": set_pieces(SetPieces(team)),
    }


def opened(dataset, question):
    return len(find(dataset, read(question.to_json())).steps) if question else 0


def checked(view, rows=2):
    """How many doors were tried."""
    tried = []
    for block in view.every_block:
        if isinstance(block, Points):
            for point in block.items:
                if point.clips:
                    found, closing = opened(view.dataset, point.clips), re.findall(r"\((\d[\d,]*) [a-z]", point.text)
                    said = closing[-1:] or re.findall(r"(?<![\d.,])\d+(?:,\d{3})*(?![.,]?\d|%)", point.text)
                    one = found == 1 and ("′ " in point.text[:6] or "just one" in point.text)
                    tried.append((f"{found:,}" in said or one, found, point.text))
        elif isinstance(block, Table):
            for column in (it for it in block.columns if it.door and it.format in ("%d", "%,d")):
                for _, row in block.rows[:rows].iterrows():
                    if pd.notna(row[column.key]):
                        found = opened(view.dataset, column.door(row))
                        tried.append((found == row[column.key], found, block.title, column.key, row[column.key]))
        elif isinstance(block, Chart) and block.door and not block.title.startswith(("Style", "Match by")):
            [layer] = [it for it in block.figure["layer"] if it.get("name") == marks.PICKABLE]
            for dot in layer["data"]["values"][: 4 * rows : 4]:
                found = opened(view.dataset, block.door(dot["id"]))
                counts = not re.search(r"^[a-z]+:", dot["id"]) and "league" not in dot["hover"].split(";")[0]
                fits = str(found) in re.findall(r"\d+", dot["hover"]) if counts else found >= 1
                tried.append((fits, found, block.title, dot["hover"]))
    wrong = [it[1:] for it in tried if not it[0]]
    assert not wrong, wrong
    return len(tried)
