"""Montúfar (2015)."""
