"""Controls and views that any step may use."""
