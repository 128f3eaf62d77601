"""The player for decks too large to solve: a search over an evaluation learned from small ones.

search, alphabeta     the search, and its compiled half
network, evaluation   the weights, and their compiled half
training, gradients   learning the weights, and its compiled half
"""
