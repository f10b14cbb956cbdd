"""Trusted: architectures, weights, distributions and bounds, as immutable exact values."""
