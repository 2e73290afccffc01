"""Providers other than StatsBomb. Each module turns its files into a `Game`, and `game_tables` does the rest."""
