"""A reader for each format: from bytes to columns as the file stores them."""
