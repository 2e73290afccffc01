"""From p-values to words, allowing for the number of players who were looked at."""

import numpy as np
import pandas as pd

from fairshot.methods.residual.intervals import ALPHA

CLEAR, SUGGESTIVE, LUCK = "clear", "suggestive", "cannot be told from luck"
FALSE_DISCOVERY_RATE = 0.10


def benjamini_hochberg(p: pd.Series) -> pd.Series:
    """A missing p is no test, and does not count."""
    from scipy.stats import false_discovery_control

    tests = p.dropna()
    return pd.Series(false_discovery_control(tests.to_numpy(dtype=float)), tests.index).reindex(p.index)


def verdicts(p: pd.Series, q: pd.Series) -> pd.Series:
    """The interval excludes zero exactly when p < 5%. *Clear* needs that too: in a short list q can pass without it."""
    words = np.select([(p < ALPHA) & (q <= FALSE_DISCOVERY_RATE), p < ALPHA], [CLEAR, SUGGESTIVE], LUCK)
    return pd.Series(words, index=p.index, dtype="str").where(p.notna())
