"""One module for each section of the report, and nothing else."""
