"""Charts, on ordinary matplotlib axes."""
