"""Questions about runs of actions: finding them, what came of them, and which are alike."""
