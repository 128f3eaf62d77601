"""Trains the finder and the namer. It needs the `train` dependency group."""
