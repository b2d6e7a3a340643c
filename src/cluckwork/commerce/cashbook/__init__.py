"""Money accounts, and the one path by which any record moves them."""
