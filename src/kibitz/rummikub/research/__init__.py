"""Counting racks, and the study of searches and house rules."""
