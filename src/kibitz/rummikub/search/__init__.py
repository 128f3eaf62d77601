"""The two searches that Hendrik Lübben described: exhaustive, and human-like."""
