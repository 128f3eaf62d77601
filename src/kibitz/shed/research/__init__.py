"""Censuses, surveys, and the grading of bots."""
