"""Trusted: the states of a cube, and exact listings of those in a half-space."""
