"""The review screens of the Face validity page."""
