"""What every game's networks share: the optimiser, and the store of weights."""
