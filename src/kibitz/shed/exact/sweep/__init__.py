"""The solver for one suit, which scores 256 positions at once.

solver     threads that make passes over layers
schedule   which layer comes next, and where its slices wait
kernels    one pass, compiled
vectors    the operations on 256 positions, in NumPy
simd       the same operations, as vector instructions
"""
