"""A made-up league in the canonical tables, whose players' true skill is known. No real data went into it."""

from fairshot.simulation.season import league

__all__ = ["league"]
