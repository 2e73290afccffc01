"""Expected goals: shot features, the cross-fitted model, and the reference models for small datasets."""
