"""The two papers' methods and the baselines, to compare with the live grader."""
