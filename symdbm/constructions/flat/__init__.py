"""Flat directions: the searches for them, those that ship in `found/`, and the weights that they give."""
