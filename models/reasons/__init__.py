"""Why an answer is right or wrong: key points, and clashes with them."""
