"""Measures and tests of predictions. They return numbers, never words."""
