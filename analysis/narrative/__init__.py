"""What the figures mean: verdict rules, the summary and the appendix."""
