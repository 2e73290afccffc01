"""The analyst's own sheet of shots, read through a mapping that says what its columns, words and numbers mean."""
