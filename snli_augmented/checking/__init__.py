"""Draw a blind sample of a build for people to label, and score their answers."""
