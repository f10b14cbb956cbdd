"""Sutskever and Hinton (2008), as Montúfar and Ay (2011) report it."""
