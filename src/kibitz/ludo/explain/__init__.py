"""Advice with its reasons, and the review."""
