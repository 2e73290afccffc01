"""A frozen report as a PDF or as slides."""
