"""The catalogue: every finding and every sentence of a report, declared once and whole."""
