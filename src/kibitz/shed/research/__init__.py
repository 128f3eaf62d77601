"""Censuses, surveys, queries, graphs, and the grading of bots."""
