"""The page, in inches. Both papers have the same text width, so that charts and tables need one layout."""

TEXT_WIDTH = 6.7
HALF_WIDTH = 3.22
PAPERS = {"A4": (210 / 25.4, 297 / 25.4), "Letter": (8.5, 11.0)}
INK, MUTED, ACCENT = "1c2530", "566070", "0b5c94"
# The colour of a verdict's words, and the tint behind its finding.
VERDICT_COLOURS = {
    "concern": ("a8330b", "fcf0ea"),
    "too_little_data": ("7d5a00", "fdf7e4"),
    "note": ("4a5565", "f3f5f8"),
    "no_concern": ("00694f", "ecf6f2"),
}
