"""The level, the pockets and the combination with the provider's xG, on shots whose true chances are known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from fairshot import pitch, tables
from fairshot.methods.xg import features, interpret, model, reference
from fairshot.methods.xg.second_step import combination, pockets, steps
from fairshot.stats import scores
from fairshot.stats.fitting.smooth import Factor, fit_smooth

REFERENCES = reference.shipped()
NO_FRAMES = tables.SCHEMAS["freeze_frames"].empty_table().to_pandas()


def drawn(count=2400, seed=0, provider="understat", unseen=0.9, shift=0.0, wings=0.0):
    """The provider sees the truth, of which the files hold the distance."""
    rng = np.random.default_rng(seed)
    x, y = 104 - rng.gamma(3, 4, count).clip(0, 40), rng.normal(34, 11, count).clip(1, 67)
    shots = pd.DataFrame({"x": x, "y": y, "body_part": rng.choice(["foot", "head"], count), "situation": "open_play"})
    log_odds = 2.2 - 1.7 * np.log1p(pitch.distance_to_goal_m(x, y)) + rng.normal(0, unseen, count) + shift
    truth = expit(log_odds + wings * (interpret.zone_of(shots) == "Wings"))
    shots = shots.assign(
        shot_id=[f"{provider}:{number:06}" for number in range(count)],
        match_id=[f"{provider}:m{number // 24}" for number in range(count)],
        player_id=rng.integers(40, size=count).astype(str),
        goal=(rng.random(count) < truth).astype(int),
        provider_xg=expit(log_odds),
    )
    shots = tables.conform("shots", shots)
    return shots, features.shot_features(shots, NO_FRAMES), truth


def fitted_on(shots, known):
    fitted = model.fit(shots, known, REFERENCES)
    return fitted, fitted.predict(shots, known), next(iter(fitted.second.values())).provider


def loss(shots, xg):
    return scores.score(shots["goal"], xg).log_loss


def test_a_provider_that_sees_more_is_used_shot_by_shot_and_explained_last():
    shots, known, truth = drawn()
    shots.loc[::5, "provider_xg"] = np.nan
    fitted, rated, _ = fitted_on(shots, known)
    given = shots["provider_xg"].notna()
    assert rated["combined"].equals(given) and rated["xg"][~given].equals(rated["own_xg"][~given])
    assert loss(shots[given], rated["xg"][given]) <= loss(shots[given], shots["provider_xg"][given]) + 1e-12
    assert (rated["xg"] - truth)[given].abs().mean() < 0.4 * (rated["own_xg"] - truth)[given].abs().mean()
    values = fitted.explain(shots, known)
    assert values.columns[-1] == "provider"
    np.testing.assert_allclose(values.sum(axis=1), logit(rated["xg"]), atol=1e-8)
    np.testing.assert_allclose(values.iloc[:, :-1].sum(axis=1), logit(rated["own_xg"]), atol=1e-8)
    assert model.XgModel.from_json(fitted.to_json()).predict(shots, known).equals(rated)
    assert fitted_on(shots.assign(provider_xg=np.nan), known)[1]["xg"].equals(rated["own_xg"])


def test_a_matchs_own_goals_reach_neither_its_weights_nor_its_pockets():
    shots, known, _ = drawn(wings=2)
    shots["provider_xg"] = expit(logit(shots["provider_xg"]) + np.random.default_rng(1).normal(0, 1, len(shots)))
    own = shots["match_id"] == "understat:m3"
    (_, before, how), (_, after, _) = (
        fitted_on(it, known) for it in (shots, shots.assign(goal=shots["goal"].mask(own, 1)))
    )
    assert how == steps.COMBINED
    assert after["xg"][own].equals(before["xg"][own]) and not np.allclose(after["xg"][~own], before["xg"][~own])


def test_a_useless_xg_costs_nothing():
    shots, known, _ = drawn()
    _, rated, _ = fitted_on(shots.assign(provider_xg=np.random.default_rng(0).permutation(shots["provider_xg"])), known)
    assert loss(shots, rated["xg"]) <= loss(shots, rated["own_xg"])


@pytest.mark.parametrize("count", [24, 1000])
@pytest.mark.parametrize("off_target", [0.0, 0.001])
def test_a_post_shot_figure_is_refused(count, off_target):
    shots, known, _ = drawn(count)
    wide = (shots["goal"] == 0) & (shots.index % 3 > 0)
    _, rated, how = fitted_on(shots.assign(provider_xg=shots["provider_xg"].mask(wide, off_target)), known)
    assert how == steps.POST_SHOT and rated["xg"].equals(rated["own_xg"])


def test_blanks_are_a_sign_of_the_outcome_only_if_they_go_by_it():
    shots, _, _ = drawn()
    xg, every_third = shots["provider_xg"], shots.index % 3 == 0
    assert combination.knows_the_outcome(shots.assign(provider_xg=xg.mask(every_third & (shots["goal"] == 0))))
    assert combination.knows_the_outcome(shots.assign(provider_xg=0.03 + 0.6 * shots["goal"]))
    assert not combination.knows_the_outcome(shots.assign(provider_xg=xg.mask(every_third).round(2)))


@pytest.mark.parametrize(
    ("provider", "how"), [("understat", steps.COMBINED), ("sheet", steps.UNTRIED), ("simulated", "")]
)
def test_one_match_trusts_a_provider_but_not_a_sheet_or_a_simulations_truth(provider, how):
    _, rated, found = fitted_on(*drawn(24, provider=provider)[:2])
    assert found == how and rated["combined"].all() == (how == steps.COMBINED)


def test_with_many_shots_the_weights_are_a_logistic_regressions():
    rng = np.random.default_rng(0)
    own, theirs = rng.normal(-2, 1, (2, 60_000))
    goal = (rng.random(60_000) < expit(0.6 * own + 0.4 * theirs)).astype(float)
    weights = combination.fit_weights(own, expit(theirs), goal)
    plain = LogisticRegression(C=np.inf).fit(np.c_[own, theirs], goal)
    assert [weights.own, weights.provider] == pytest.approx(plain.coef_[0], abs=0.01)


def test_a_planted_pocket_is_found_and_few_are_where_there_is_none():
    shots, known, truth = drawn(8000, unseen=0, wings=1.5)
    kinds, blind = pockets.Kinds.of(shots, known), logit(shots["provider_xg"].to_numpy())
    found = pockets.find(blind, shots["goal"].to_numpy(float), kinds)
    assert found[0].where == {"zone": "Wings"} and found[0].shift == pytest.approx(1.5, abs=0.4)
    wings = interpret.zone_of(shots) == "Wings"
    assert expit(pockets.closed(found, blind, kinds))[wings].mean() == pytest.approx(truth[wings].mean(), rel=0.3)
    rng = np.random.default_rng(0)
    assert sum(len(pockets.find(blind, 1.0 * (rng.random(8000) < expit(blind)), kinds)) for _ in range(20)) <= 8


def test_a_borrowed_model_comes_to_the_level_of_the_goals_but_not_to_one_players():
    shots, known, _ = drawn(1300, provider="sheet")
    truth = model.XgModel({}, REFERENCES).predict(shots, known)["xg"].pipe(logit).add(0.7).pipe(expit)
    shots = shots.assign(provider_xg=np.nan, goal=1 * (np.random.default_rng(0).random(len(shots)) < truth))
    later = shots.assign(match_id="sheet:later", shot_id="sheet:x" + shots["shot_id"])
    few, many, alone = (
        model.fit(some, known, REFERENCES).predict(later, known)["xg"].sum() / truth.sum()
        for some in (shots[:100], shots, shots.assign(player_id="one"))
    )
    assert alone < 0.65 and alone < few < many == pytest.approx(1, abs=0.15)


def test_pooling_helps_few_rows_and_gives_way_to_many():
    rng, terms = np.random.default_rng(0), [(Factor(f"x{at}"),) for at in range(12)]
    effects = rng.normal(0, 0.4, 12)

    def fit(rows, effects, pooled=None):
        table = pd.DataFrame(rng.normal(size=(rows, 12))).add_prefix("x")
        return fit_smooth(table, 1.0 * (rng.random(rows) < expit(table @ effects - 2)).to_numpy(), terms, pooled)

    def error(fitted, effects):
        return np.abs([effect.coefficient for effect in fitted.effects] - effects).mean()

    source = fit(20_000, effects)
    pooled, alone = (np.mean([error(fit(300, effects, it), effects) for _ in range(8)]) for it in (source, None))
    assert pooled < 0.6 * alone
    assert error(fit(20_000, effects[::-1], source), effects[::-1]) < 0.05


def test_a_match_that_the_reference_saw_is_never_scored_by_a_fit_pooled_with_it():
    (shots, known, _), (theirs, their_known, _) = drawn(unseen=0), drawn(seed=1, unseen=0)
    theirs = theirs.assign(match_id=theirs["match_id"] + "b", shot_id=theirs["shot_id"] + "b")
    kind = reference.WITHOUT_FRAMES
    references = {kind: reference.fit_reference(kind, theirs, their_known, "", "")}
    fitted = model.fit(shots, known, references)
    assert fitted.pooled and set(fitted.predict(theirs, their_known)["source"]) == {kind}
    assert not model.fit(theirs, their_known, references).pooled
