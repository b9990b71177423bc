"""New premises for NLI corpora, so that a hypothesis no longer gives its label away."""
