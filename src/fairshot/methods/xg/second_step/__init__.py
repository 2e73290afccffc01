"""What is done to a model's xG after the fit: its level, its pockets, and the combination with the provider's."""
