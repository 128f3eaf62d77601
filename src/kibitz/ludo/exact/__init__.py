"""What is computed exactly: the risk of capture, and two-player games solved.

risk        the chance that a figure is captured in an opponent's turn
turn_tree   every way that one turn can go
rows        one player's possible figures, and their stages
plan        the rules, tabulated for one row at a time
lanes       chances in vector registers
sweep       the kernels that raise a lower bound on one player's chances
window      which of those chances are in memory, and where
side        one player's sweeps over a pair of stages
solver      the pairs in turn, their proven error, and checkpoints
costs       how precisely a game is solved, and what that takes
squares     how chances lie on disk
table       a stored solution, and probing it
"""
