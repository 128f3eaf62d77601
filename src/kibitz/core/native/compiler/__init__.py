"""The process that compiles kernels. Only it imports numba."""
