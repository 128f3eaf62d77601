"""The exact solvers. `solving` is their front door.

layer   the positions that share a talon; it depends only on layers with one card fewer
slab    the 16 layers whose talons differ only in the four lowest cards, which vectors solve at once
trick   the moves from an empty pile to the next pick-up
pass    one look at the tricks of a layer, from the scores found so far; passes settle a layer
stage   some layers, after which a solve can be saved

Every cycle of play passes through an empty pile, so a table keeps only those positions.
"""
