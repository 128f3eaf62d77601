"""The exact best move under any rules.

sweep, choices          the dynamic programme, which finds the best rack under the common rules
shaping, layout         its answer as melds, for kernels and for Python
formulation, locked     a turn as an integer programme: least change, and the rarer rules
programme, columns      solving that, by `simplex` or HiGHS
least_change            making the new table look like the old one
play                    which of them answers what
exhaustive, partitions  the search that tries every meld, within a `budget`

A new house rule needs its rows in `formulation`. If it only forbids moves, that is all, since the
judge sees the sweep's answer before it is used. One that allows new moves must also bypass the
sweep in `play`, as `wrap` does.
"""
