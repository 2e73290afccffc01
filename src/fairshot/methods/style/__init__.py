"""How a team plays, from its actions: what is counted, and which of it differs from the league by more than chance."""
