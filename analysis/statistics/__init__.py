"""Tests and measures as bare numeric functions."""
