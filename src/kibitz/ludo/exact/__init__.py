"""Two-player games solved: every position's winning chance under perfect play.

plan     the rules, tabulated for one player's figures at a time
sweep    the kernels that tighten a lower and an upper bound on every chance
solver   stages, threads, checkpoints and what it all costs
table    a stored solution, and probing it
duel     the table played against itself and against the bots
"""
