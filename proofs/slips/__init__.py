"""Misprints, gaps and remarks on the two papers."""
