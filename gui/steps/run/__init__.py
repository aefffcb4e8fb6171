"""Step 3: the sections to run and their options."""
