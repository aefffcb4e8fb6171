"""From a design to a fitted model: the learners, and the inference on the reported fit."""
