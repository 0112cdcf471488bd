"""Scores a method of grading on answers that people have graded."""
