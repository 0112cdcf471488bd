"""The `gradestream` command."""
