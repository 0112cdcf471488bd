"""The grading science, as pure code: text, encoders, rubrics, graders and metrics."""
