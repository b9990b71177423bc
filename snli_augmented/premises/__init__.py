"""The rules that write a premise for a hypothesis and a wanted label."""
