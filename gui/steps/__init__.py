"""The four steps, a folder for each."""
