"""The names that `import fairshot` offers beside the commands."""
