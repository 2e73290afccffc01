"""Can a metric be trusted: does it repeat, and does it agree with people who know the game?"""
