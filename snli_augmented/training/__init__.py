"""Fine-tune an encoder on NLI pairs, and evaluate the result."""
