"""What every model shares: folds, learners and scores."""
