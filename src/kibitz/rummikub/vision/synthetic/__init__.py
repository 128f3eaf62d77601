"""Drawn scenes: an invented edition's tiles, laid out, lit and photographed, all from a seed."""
