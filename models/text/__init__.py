"""From what a student typed to words that can be compared."""
