"""Solved games put to use: bots measured against perfect play."""
