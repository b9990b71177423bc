"""Batched inference with pretrained encoders."""
