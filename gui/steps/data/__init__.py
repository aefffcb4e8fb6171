"""Step 1: opening a table, and choosing how it is read and which rows count."""
