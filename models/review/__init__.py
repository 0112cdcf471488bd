"""Which waiting answers a teacher sees together, and in what order."""
