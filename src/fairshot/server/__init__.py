"""Starting the app, and the gate in front of it."""
