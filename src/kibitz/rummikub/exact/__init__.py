"""The exact best move under any rules.

sweep, layout        the dynamic programme, which finds the best rack under the common rules
model, locked        a turn as an integer programme: least change, and the rarer rules
programme, simplex   solving that
tidy                 making the new table look like the old one
play                 which of them answers what

A new house rule needs its rows in `model`. If it only forbids moves, that is all, since the judge
sees the sweep's answer before it is used. One that allows new moves must also bypass the sweep in
`play`, as `wrap` does. Add it to `SWITCHES` in the tests' `samples` to have it checked.
"""
