"""From results to charts and files."""
