"""What sections are written with: the draft, the catalogue, and the parts that several share."""
