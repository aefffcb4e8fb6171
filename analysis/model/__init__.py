"""From a table and a study to a fitted model."""
