"""Trains the networks. It needs the `train` dependency group.

pipeline    the whole training, which takes in fresh samples for as long as it lasts
supply      scenes, drawn and cut into `samples`
variations  a batch of samples, changed afresh each time that it is shown
models      the layers and the losses
trainer     one network, its optimisers, and the samples that it has been given
"""
