"""Tells answers that game the grader from honest ones."""
