"""The value function behind `best`, the advice and the review.

lanes        a number for each figure, as one vector
shots        a quick estimate of who can hit whom
features     what the network is told of a position
layers       a layer's units, as one vector
values       what a position is worth to each player
network      from the features to everyone's values
expectimax   the search over the network
evaluation   the search and rollouts, for Python
selfplay     games of the network against itself
gradients    backpropagation, and the steps of the optimiser
training     the two together
weights      their files
"""
