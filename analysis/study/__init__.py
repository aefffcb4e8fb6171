"""Every choice that a user makes, and the named edits that change them."""
