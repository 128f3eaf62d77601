"""Trains the detector and the classifier. It needs the `train` dependency group."""
