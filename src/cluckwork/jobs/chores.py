"""Clearing away what has expired."""

from cluckwork import oauth
from cluckwork.core.idempotency import forget_old_keys
from cluckwork.core.jobs import chore

for _forget in (forget_old_keys, *oauth.CHORES):
    chore(f"expiry.{_forget.__name__}")(_forget)
