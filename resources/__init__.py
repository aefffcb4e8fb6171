"""Icon and fonts."""
