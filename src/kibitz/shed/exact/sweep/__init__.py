"""The solver for one suit, which scores 256 positions at once.

solver     on one machine: threads that take slabs from a schedule
schedule   which slab comes next, and where its slices wait
cluster    on many machines: a Dask task for each block of slabs
plan       how the slabs are cut into blocks, and what that will cost
blocks     one such task
parcels    slices, compressed for another task or for a checkpoint
pages      the memory that slices wait in
slabs     the passes over one slab
steps      the compiled entry to the next two
kernels    one pass, compiled
slices     the last pass, which leaves the scores that later slabs need
vectors    the operations on 256 positions, in NumPy
simd       the same operations, as vector instructions
"""
