"""Questions that several features put to the user."""
