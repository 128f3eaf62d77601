"""Many games stepped at once. A game that ends starts again.

base, plan   what all batches share, in Python and in kernels
GAME         a game's batch, over the kernel in GAME_kernels
matches      the same steps in Python, for the bots and house rules that no kernel plays
"""
