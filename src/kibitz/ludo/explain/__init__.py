"""Advice with its reasons, and the review. `evaluator` is the one source of their chances."""
