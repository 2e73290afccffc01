"""The use cases: a dataset and settings in, a stored result out. Pages and commands call the same ones."""
