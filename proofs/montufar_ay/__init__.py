"""Montúfar and Ay (2011)."""
