"""What each action is worth, and each team's chance of winning: xT, VAEP, atomic VAEP and win probability."""
