"""Logitcheck: fit a logistic or Poisson model and find out whether it can be trusted."""
