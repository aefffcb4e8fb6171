"""Developing a model and validating one made elsewhere: the work that a run's sections share."""
