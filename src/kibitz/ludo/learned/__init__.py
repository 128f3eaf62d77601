"""The value function behind `best`, the advice and the review.

facts      what the network is told of a position
units      a layer's units, as one vector
network    from the facts to everyone's prospects
search     expectimax over the network
whims      how carelessly each opponent has played
outlook    the search and rollouts, for Python
selfplay   games of the network against itself
learner    the gradient, and the steps along it
training   the two together
weights    their files
"""
