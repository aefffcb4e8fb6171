"""Many refits of one model: the draws, the fits and their scores."""
