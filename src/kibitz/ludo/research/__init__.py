"""Solved games put to use: their results, and bots measured against them."""
