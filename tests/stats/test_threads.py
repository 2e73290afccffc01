import threading

import pytest

from fairshot.stats.fitting import threads


@pytest.mark.parametrize(("rows", "at_once"), [(1_000, 4), (450_000, 2), (5_000_000, 1)])
def test_long_tables_are_fitted_fewer_at_a_time(monkeypatch, rows, at_once):
    monkeypatch.setattr(threads.joblib, "cpu_count", lambda: 4)
    together, used = threading.Barrier(at_once, timeout=60), set()

    def fit(item):
        used.add(threading.get_ident())
        together.wait()
        return -item

    assert list(threads.side_by_side(fit, range(8), rows)) == [-item for item in range(8)]
    assert len(used) == at_once
