"""Le Roux and Bengio (2008 and 2010), as Montúfar and Ay (2011) report them."""
