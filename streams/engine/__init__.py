"""The rules of grading, with no clock and no I/O: what every runner runs."""
