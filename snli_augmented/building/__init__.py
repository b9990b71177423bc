"""Turn a source corpus into an augmented dataset, and store it."""
