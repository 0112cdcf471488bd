"""What is kept for each question, and the formats it is kept in."""
