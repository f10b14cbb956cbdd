"""Trusted: one module for each kind of claim. A kind that is imported here can be read from a file."""

from symdbm.claims import approximates, impossible, universal  # noqa: F401
