"""The exact best move under any rules.

sweep, layout        the dynamic programme, which finds the best rack under the common rules
model, locked        a turn as an integer programme: least change, and the rarer rules
programme, simplex   solving that
tidy                 making the new table look like the old one
play                 which of them answers what
"""
