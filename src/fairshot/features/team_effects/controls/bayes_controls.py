"""The Team effects page's choices."""

from typing import cast

import streamlit as st

from fairshot.datasets.dataset import Dataset, open_dataset
from fairshot.features.team_effects.analysis import bayes_plan
from fairshot.features.team_effects.analysis.bayes_plan import PRIORS, PriorKind, Settings, Shots
from fairshot.methods.xg.bayes import design
from fairshot.methods.xg.bayes.design import INTERCEPT, LABELS, SCALES
from fairshot.methods.xg.bayes.priors import SURENESS, Belief
from fairshot.needs import Has
from fairshot.ui import choices, filters, session, text

_PRIOR_HELP = "What is believed before these shots are seen. With few matches, a transferred prior predicts best."


def settings(dataset: Dataset) -> Settings:
    matches, row = dataset.table("matches"), st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        competitions, seasons = filters.competitions_and_seasons(matches, "The shots to model.")
        kinds = {"before": "Open play (xG)"} | ({"after": "On target (xGOT)"} if Has.PLACEMENT in dataset.has else {})
        shots = Shots(
            choices.one_of("Shots", kinds, resets=["features", "slopes", "match", "shot"]) == "after",
            competitions,
            seasons,
        )
        prior = cast(
            PriorKind, choices.one_of("Prior", {str(key): name for key, name in PRIORS.items()}, help=_PRIOR_HELP)
        )
        source = _source(dataset) if prior == "dataset" else None
    chosen = bayes_plan.bench(dataset, shots)
    recorded = design.recorded(chosen.features)
    # In a form, since every change would otherwise start the sampler.
    with row, choices.Menu("Model", width=420).opened(), st.form("structure", border=False):
        features = choices.several(
            "Features", recorded, "None chosen means the paper's.", LABELS.__getitem__, "The paper's"
        )
        groupings = dict.fromkeys(["team", *bayes_plan.groupings(chosen)])
        by = choices.one_of(
            "Effects by", {name: name.capitalize() for name in groupings}, help="Teams always have an effect."
        )
        slopes = choices.several(
            "Slopes", recorded, "Features whose effect differs between them too.", LABELS.__getitem__, "None"
        )
        st.form_submit_button("Apply", type="primary")
    beliefs = _beliefs(features or design.usual(recorded)) if prior == "coach" else {}
    return Settings(shots, features, by, slopes, prior, source, beliefs)


def _source(dataset: Dataset) -> Dataset | None:
    why = "Its matches that are also modelled here are left out. This dataset serves too, if you choose a competition."
    labels = session.dataset_names()
    chosen = choices.at_most_one("Source", labels, why)
    return open_dataset(dataset.runner, labels[chosen]) if chosen else None


def _beliefs(features: tuple[str, ...]) -> dict[str, Belief]:
    said = {}
    with st.expander("What the coach believes", expanded=True), st.form("beliefs", border=False):
        text.caption(
            "For example, 0.5 for a header says that it is half as likely to score as a kick of the same "
            "chance. Leave empty what nobody knows."
        )
        columns = st.columns(2, gap="large")
        for at, name in enumerate((INTERCEPT, *features)):
            label = (
                "A typical kicked shot from 16 m goes in 1 time in"
                if name == INTERCEPT
                else f"{SCALES[name].step}: times as likely"
            )
            least, most = (1.1, 200.0) if name == INTERCEPT else (0.01, 20.0)
            with columns[at % 2].container(horizontal=True, vertical_alignment="bottom", wrap=False):
                value = choices.number(label, f"times_{name}", None, least, most, 0.1)
                sure = choices.one_word(
                    f"How sure: {LABELS[name]}",
                    SURENESS,
                    default=1,
                    name=f"sure_{name}",
                    label_visibility="collapsed",
                    width=140,
                )
            if value is not None:
                said[name] = Belief(1 / value if name == INTERCEPT else value, sure)
        st.form_submit_button("Use these beliefs", type="primary")
    return said
