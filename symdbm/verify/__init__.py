"""Trusted: the kernel's rules, and the sums that enclose a network's probabilities."""
