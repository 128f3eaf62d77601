"""Compiling: the decorators, and the vectors, structs and bits that kernels use."""
