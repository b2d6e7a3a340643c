"""Standing orders, the drafts that they make, and delivering them."""
