"""Proofs, and certificates of them that `certificates/check.py` accepts.

docs/shed-proofs.md has the mathematics. The prover is Ann, and her opponent is Bob.

theorem, induction, cases   the ways to share the top cards that win for every N
pruning                     the part of that proof which its certificate needs
certificates, strategy      the certificate of one position, and the file that holds either kind
"""
