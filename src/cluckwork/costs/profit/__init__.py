"""Profit: sales less what they cost, all without recoverable tax."""
