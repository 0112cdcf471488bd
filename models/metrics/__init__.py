"""How well a grader agrees with people, and how sure we can be of that."""
