"""What is computed exactly: the risk of capture, and two-player games solved.

risk        the chance that a figure is captured in an opponent's turn
turn_tree   every way that one turn can go
plan        the rules, tabulated for one player's figures at a time
sweep       the kernels that tighten a lower and an upper bound on every winning chance
solver      stages, threads, checkpoints and what it all costs
table       a stored solution, and probing it
"""
