"""Linear algebra, distributions and quantiles. Nothing here knows what a study is."""
