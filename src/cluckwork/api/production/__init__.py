"""The routes for grades, units, flocks, daily entries and stock."""

from fastapi import APIRouter

from cluckwork.api.production import entries, flocks, grades, stock, units, withdrawals

ROUTERS: list[APIRouter] = [
    noun.router for noun in (grades, units, flocks, entries, withdrawals, stock)
]
