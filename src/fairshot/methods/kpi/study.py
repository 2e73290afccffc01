"""Does normalising help? The study of Phatak et al. (Context is key), and the checks that its signs need."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairshot.errors import NeedsData
from fairshot.methods.kpi.definitions import Kpi
from fairshot.methods.kpi.normalise import opportunity

LEAST_ROWS = 8
ROWS_TO_TELL, TEAMS_TO_TELL = 60, 10
SHUFFLES = 200
RAW, NORMALISED, POSSESSION = "raw", "per opportunity", "Possession"
_FOLDS, _REPEATS = 5, 3
_BOOSTING = {
    **{"objective": "regression", "learning_rate": 0.05, "num_leaves": 6, "min_data_in_leaf": 10},
    **{"deterministic": True, "force_col_wise": True, "num_threads": 1, "seed": 0, "verbose": -1},
}
_TREES = 100


@dataclass(frozen=True)
class Study:
    rows: int
    teams: int
    regressions: pd.DataFrame  # a row per KPI and form
    placebo: pd.DataFrame  # a row per KPI
    simpson: pd.DataFrame  # a row per KPI and form; empty if no team has several rows
    boosting: pd.DataFrame  # a row per set of inputs; empty if there are too few rows
    importance: pd.DataFrame


def study(table: pd.DataFrame, kpis: Sequence[Kpi], outcome: pd.Series) -> Study:
    """`table` has each KPI's column, `possession` and `team_id`. Rows with anything missing are left out."""
    shares = pd.DataFrame({kpi.label: opportunity(table["possession"], kpi) for kpi in kpis})
    raw = pd.DataFrame({kpi.label: table[kpi.key] for kpi in kpis})
    whole = shares.notna().all(axis=1) & (raw >= 0).all(axis=1) & outcome.notna()
    raw, shares, outcome, team = raw[whole], shares[whole], outcome[whole], table.loc[whole, "team_id"]
    if len(raw) < LEAST_ROWS:
        raise NeedsData(
            f"Too few rows to tell: it takes {LEAST_ROWS} with the KPIs, possession and the outcome, and "
            f"the filters leave {len(raw)}."
        )
    for name, column in (*raw.items(), ("Possession", shares.iloc[:, 0]), ("The outcome", outcome)):
        if column.nunique() < 2:
            raise NeedsData(f"{name} is the same in every row, so there is nothing to study.")

    pairs = {name: pd.DataFrame({RAW: raw[name], NORMALISED: raw[name] / shares[name]}) for name in raw}
    boosting, importance = pd.DataFrame(), pd.DataFrame()
    if len(raw) >= ROWS_TO_TELL and team.nunique() >= TEAMS_TO_TELL:
        boosting, importance = _boosting(raw, raw / shares, table.loc[whole, "possession"], outcome, team)
    return Study(
        len(raw),
        team.nunique(),
        pd.concat(
            [regression(pair, outcome, team).assign(kpi=name) for name, pair in pairs.items()], ignore_index=True
        ),
        pd.DataFrame([{"kpi": name} | placebo(raw[name], shares[name], outcome) for name in raw]),
        pd.concat([simpson(pair, outcome, team).assign(kpi=name) for name, pair in pairs.items()], ignore_index=True),
        boosting,
        importance,
    )


def regression(inputs: pd.DataFrame, outcome: pd.Series, team: pd.Series) -> pd.DataFrame:
    """Least squares. `standardised` is the paper's: the change in the outcome for one standard deviation.

    A team's rows are not independent, so errors are clustered by team wherever there are enough teams for that.
    """
    from statsmodels.regression.linear_model import OLS

    model = OLS(outcome, inputs.assign(intercept=1.0))
    clustered = team.duplicated().any() and team.nunique() >= TEAMS_TO_TELL
    fit = (
        model.fit(cov_type="cluster", cov_kwds={"groups": pd.factorize(team, sort=True)[0]}, use_t=True)
        if clustered
        else model.fit()
    )
    terms = pd.DataFrame({"coefficient": fit.params, "se": fit.bse, "p": fit.pvalues}).loc[inputs.columns]
    return terms.assign(standardised=terms["coefficient"] * inputs.std()).rename_axis("form").reset_index()


def placebo(count: pd.Series, share: pd.Series, outcome: pd.Series) -> dict[str, float]:
    """How often the same two signs appear once the counts are dealt out to the wrong rows.

    A count and the count over a share give the share back, so the pair can predict by possession alone.
    """

    def coefficients(counts: np.ndarray) -> np.ndarray:
        design = np.column_stack([counts, counts / share, np.ones(len(counts))])
        return np.asarray(np.linalg.lstsq(design, outcome)[0][:2])

    rng = np.random.default_rng(0)
    shuffled = np.array([coefficients(rng.permutation(count)) for _ in range(SHUFFLES)])
    alike = (np.sign(shuffled) == np.sign(coefficients(count.to_numpy()))).all(axis=1)
    return {"same_signs": int(alike.sum()), "raw": shuffled[:, 0].mean(), "normalised": shuffled[:, 1].mean()}


def simpson(inputs: pd.DataFrame, outcome: pd.Series, team: pd.Series) -> pd.DataFrame:
    """Each input's slope over all rows and within teams: alone, and beside the other as in the regression table.

    A slope `flips` if the two differ in sign, and `surely` if each is also distinct from zero.
    """
    repeated = team.duplicated(keep=False)
    if repeated.sum() - team[repeated].nunique() < LEAST_ROWS:
        return pd.DataFrame(columns=["form", "fitted", "pooled", "within", "flips", "surely"])
    within_inputs, within_outcome = (
        part[repeated] - part[repeated].groupby(team).transform("mean") for part in (inputs, outcome)
    )
    comparisons = []
    for fitted, columns in (*(("alone", [name]) for name in inputs), ("beside the other", list(inputs))):
        pooled = regression(inputs[columns], outcome, team)
        within = regression(within_inputs[columns], within_outcome, team[repeated])
        flips = pooled["coefficient"] * within["coefficient"] < 0
        slopes = {"pooled": pooled["coefficient"], "within": within["coefficient"]}
        comparisons.append(
            pooled[["form"]].assign(
                fitted=fitted, **slopes, flips=flips, surely=flips & (pooled["p"] < 0.05) & (within["p"] < 0.05)
            )
        )
    return pd.concat(comparisons)


def _boosting(
    raw: pd.DataFrame, normalised: pd.DataFrame, possession: pd.Series, outcome: pd.Series, team: pd.Series
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Held-out R² over repeated folds that keep each team together, and each input's share of the trees' gain."""
    import lightgbm
    from sklearn.model_selection import GroupKFold

    normalised, ball = normalised.add_suffix(f", {NORMALISED}"), possession.to_frame(POSSESSION)
    sets = {
        "Raw": raw,
        "Normalised": normalised,
        "Both": pd.concat([raw, normalised], axis=1),
        "Raw plus possession": pd.concat([raw, ball], axis=1),
        "Possession alone": ball,
    }
    splits = [
        split
        for seed in range(_REPEATS)
        for split in GroupKFold(_FOLDS, shuffle=True, random_state=seed).split(raw, groups=team)
    ]
    y = outcome.to_numpy(dtype=float)
    scores, gains = {}, []
    for name, inputs in sets.items():
        x, gain, r2 = inputs.to_numpy(dtype=float), np.zeros(inputs.shape[1]), []
        for train, test in splits:
            trees = lightgbm.train(_BOOSTING, lightgbm.Dataset(x[train], y[train], params=_BOOSTING), _TREES)
            # Against the training mean: a fold's own mean is not known beforehand.
            r2.append(1 - np.mean((y[test] - trees.predict(x[test])) ** 2) / np.mean((y[test] - y[train].mean()) ** 2))
            gain += trees.feature_importance("gain")
        scores[name] = r2
        gains.append(pd.DataFrame({"inputs": name, "variable": inputs.columns, "share": gain / max(gain.sum(), 1e-12)}))
    by_fold = pd.DataFrame(scores)
    over_raw = by_fold.sub(by_fold["Raw"], axis=0)
    summary = pd.DataFrame(
        {"r2": by_fold.mean(), "sd": by_fold.std(), "over_raw": over_raw.mean(), "over_raw_sd": over_raw.std()}
    )
    return summary.rename_axis("inputs").reset_index(), pd.concat(gains[:-1], ignore_index=True)
