"""What players do: their metrics, positions, profiles and roles, and who is alike."""

from fairshot.features.declaration import Feature

FEATURE = Feature(__name__, uses=["finder", "finishing", "xg"])
