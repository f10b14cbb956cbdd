"""RBMs that are written down in closed form."""
