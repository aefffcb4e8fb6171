"""Fits a whole batch of models that share their rows. It is the fast path of the regression learner."""
