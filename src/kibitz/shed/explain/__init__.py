"""Advice, puzzles and the review."""
