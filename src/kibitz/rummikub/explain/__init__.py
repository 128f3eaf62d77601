"""Advice, steps, hints and the review."""
