"""Where will we be thin?"""

import numpy as np
import pandas as pd

from fairshot.features.recruitment.analysis import squad as analysis
from fairshot.features.recruitment.analysis.search import Market
from fairshot.features.recruitment.views.search import DEAL, WHO, described, scope
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.marks import Style
from fairshot.presentation.charts.theme import Axis
from fairshot.presentation.view import Block, Chart, Column, Table, View
from fairshot.presentation.wording import count, listed

_STYLES = {
    "": Style(theme.BLUE, "Stays"),
    "Age": Style(theme.GREY, "Past the age limit"),
    "Contract ends": Style(theme.ORANGE, "Contract ends", hollow=True),
}


def squad(market: Market) -> View:
    rows = described(analysis.players(market))
    depth = analysis.depth(rows)
    thin, blind = list(depth.index[depth["thin"]].str.lower()), rows[["age", "contract_until"]].isna().all(axis=None)
    headline = (
        f"{market.to.team} {'are' if blind else 'will be'} "
        f"{f'short of cover at {listed(thin, 8)}' if thin else 'covered in every position'}"
        f"{'' if blind else ' in two years'}."
    )
    notes = [
        (
            f"{what} is not known for {count(missing, 'player')} of {len(rows)}, who "
            f"{'is' if missing == 1 else 'are'} taken to stay."
        )
        for what, column in (("The age", "age"), ("The contract", "contract_until"))
        if (missing := int(rows[column].isna().sum()))
    ]
    columns = [
        Column("kind", "Position"),
        Column("places", "Places in the eleven", "%d"),
        Column("now", "Players now", "%d"),
    ]
    columns += [Column("then", "In two years", "%d")] * (not blind) + [Column("said", "Depth")]
    blocks: list[Block] = [
        Table("Depth", depth.assign(said=np.where(depth["thin"], "Thin", "Covered")).reset_index(), columns)
    ]
    if len(aged := rows.dropna(subset="age")):
        place = pd.Index(depth.index).get_indexer(aged["kind"]) + 0.18 * aged.groupby(["kind", "age"]).cumcount()
        told = {
            "heading": marks.written("{}", aged["name"]),
            "hover": marks.written("{:,.0f} minutes", aged["minutes"]),
        }
        dots = marks.dots(
            aged["age"], place, [_STYLES[it] for it in aged["gone"]], 6 + 14 * np.sqrt(aged["share"]), 0.8, **told
        )
        figure = theme.figure(
            [dots, marks.row_labels(list(depth.index))],
            120 + 42 * len(depth),
            Axis("Age", whole_numbers=True),
            theme.rows_axis(len(depth), grid=True),
        )
        blocks.insert(0, Chart("Ages and contracts", figure, "A bigger dot played more."))
    listing = [WHO[0], Column("kind", "Position"), *WHO[4:], *DEAL, Column("why", "In two years")]
    rows = rows.assign(why=rows["gone"].replace("", None)).reset_index()
    return View(
        market.dataset,
        headline,
        "A position is thin when it has no spare player beyond those who start there.",
        notes,
        [tuple(blocks), Table("Squad", rows, [it for it in listing if rows[it.key].notna().any()])],
        "The squad is whoever played for the club in the latest season. A player counts with a tenth of the "
        f"most minutes, or at {analysis.YOUNG} or under; "
        f"and in two years, if still under contract and at most {analysis.OLDEST}, or "
        f"{analysis.OLDEST_KEEPER} in goal.",
        scope(market),
    )
