"""Decide which hypothesis needs which label."""
