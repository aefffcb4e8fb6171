"""Step 4: reading the results, and the runs that are kept."""
