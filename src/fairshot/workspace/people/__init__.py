"""The club's people, their keys, and the log of what they have done."""
