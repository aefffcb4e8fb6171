"""Slow work, done in the thread pool or in another process."""
