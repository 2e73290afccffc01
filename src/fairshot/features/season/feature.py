"""Every team's matches by their chances, and the table that those give."""

from fairshot.features.declaration import Feature

FEATURE = Feature(__name__, uses=["xg"])
