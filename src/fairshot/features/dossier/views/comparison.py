"""How do two players differ, and is it more than luck?"""

import numpy as np
import pandas as pd
from scipy import special

from fairshot.features.dossier.analysis import Dossier
from fairshot.features.players.views.alike import lower
from fairshot.methods.players import rates
from fairshot.methods.players.measures import MEASURES
from fairshot.methods.residual import verdicts
from fairshot.methods.skills.definitions import SKILLS
from fairshot.presentation.charts import marks, theme
from fairshot.presentation.charts.ranges import PAIR, compared
from fairshot.presentation.charts.theme import Axis
from fairshot.presentation.view import Block, Chart, Column, Table, View, scope_of
from fairshot.presentation.wording import listed, told_apart


def comparison(one: Dossier, other: Dossier) -> View:
    """On the measures of both their positions, and the skills that both have."""
    keys = list(dict.fromkeys([*one.profile, *other.profile]))
    skills = [key for key in SKILLS if key in one.skills.index and key in other.skills.index]
    first, second = (_figures(it, keys, skills) for it in (one, other))
    called = list(told_apart(pd.Series([it.player["name"] for it in (one, other)])))
    rows = first.add_suffix("_1").join(second.add_suffix("_2")).dropna(subset=["value_1", "value_2"])
    gap = rows["value_1"] - rows["value_2"]
    p = 2 * special.ndtr(-gap.abs() / np.sqrt(rows["variance_1"] + rows["variance_2"]))
    same_provider = one.season[0] == other.season[0]
    clear = (verdicts.verdicts(p, verdicts.benjamini_hochberg(p)) == verdicts.CLEAR) & same_provider
    rows = rows.assign(name=rows["name_1"], p=p, ahead=np.where(clear, np.where(gap > 0, *called), None)).reset_index(
        names="key"
    )
    findings = [
        f"{name} is clearly higher than {rival} on {listed([lower(it) for it in own.nsmallest(3, 'p')['name']])}."
        for name, rival in zip(called, called[::-1], strict=True)
        if len(own := rows[rows["ahead"] == name])
    ]
    columns = [
        Column("label_1", "Measure"),
        *(Column(f"value_{at}", f"{at}. {name}", "%.2f") for at, name in enumerate(called, 1)),
        Column("ahead", "Clearly higher"),
    ]
    blocks: list[Block] = [Table("Side by side", rows, columns)]
    if len(ranked := rows.dropna(subset=["percentile_1", "percentile_2"]).set_index("name")):
        series = {name: ranked[f"percentile_{at}"].to_frame("value") for at, name in enumerate(called, 1)}
        figure = compared(series, PAIR, Axis("Percentile", limits=(-3, 103)), [marks.rule(theme.FAINT, x=50)], 22)
        blocks.insert(
            0,
            Chart(
                "Each ranked within their own position", figure, "Further right is more, which is not always better."
            ),
        )
    notes = ["Their files are from two providers, who count differently, so no difference is called clear."] * (
        not same_provider
    )
    notes += ["They played in different leagues, which is not adjusted for."] * (one.season[1] != other.season[1])
    return View(
        one.dataset,
        " ".join(findings) or f"{listed(called)} do not clearly differ on any of these measures.",
        "Higher means more, which is not always better. " * bool(findings)
        + " ".join(
            f"{name}: {lower(it.player['position'])}, {it.player['minutes']:,.0f} minutes in {' '.join(it.season[1:])}."
            for name, it in zip(called, (one, other), strict=True)
        ),
        notes,
        [tuple(blocks)],
        (
            "A difference is clear if it holds after allowing for the number of measures. Skills are against each "
            "player's own position."
        ),
        scope_of(
            one.dataset,
            *(
                [one.season[at], other.season[at]] if one.season[at] != other.season[at] else [one.season[at]]
                for at in (1, 2)
            ),
        ),
    )


def _figures(of: Dossier, keys: list[str], skills: list[str]) -> pd.DataFrame:
    measures, own = of.measures(keys), of.skills.loc[skills]
    measures = measures.assign(**measures[["rate", "low", "high"]].mul([MEASURES[key].scale for key in keys], axis=0))
    rows = pd.concat([measures.assign(value=measures["rate"]), own.assign(value=own["estimate"])])
    names = [*(MEASURES[key].label for key in keys), *(SKILLS[key].label for key in skills)]
    units = [*(MEASURES[key].unit for key in keys), *["above expected per 100"] * len(skills)]
    rows = rows.assign(name=names, label=[f"{name}, {unit}" for name, unit in zip(names, units, strict=True)])
    return rows.assign(variance=rates.variance_of(rows["low"], rows["high"]))[
        ["name", "label", "value", "variance", "percentile"]
    ]
