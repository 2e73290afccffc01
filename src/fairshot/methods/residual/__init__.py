"""The residual engine: who does better than expected, allowing for the kind of chances that they get."""
