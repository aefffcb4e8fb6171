"""From a data file and a study to results. Knows nothing of screens or pages."""
