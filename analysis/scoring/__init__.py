"""A model as it stands, applied to data that had no part in making it."""
