"""Farms, users and the secrets that stand for them."""
