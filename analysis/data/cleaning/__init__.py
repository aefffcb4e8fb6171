"""From stored columns to numbers, dates and categories, without totals and missing codes."""
