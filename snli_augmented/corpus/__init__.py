"""Read any NLI source into one schema."""
