"""Any attempt with an outcome, against what was to be expected of it."""
