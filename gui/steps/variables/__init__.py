"""Step 2: the outcome, and either the predictors or the model to validate."""
