"""Players against their peers: percentiles, likeness, and who is who in a table of ages."""
