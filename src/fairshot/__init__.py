"""Football analytics in which every number comes with how far it can be trusted."""
