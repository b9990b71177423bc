"""What the rules know about English: parses, polarity, words and edits."""
