"""The routes for grades, units, flocks, daily entries and stock."""

from fastapi import APIRouter

from cluckwork.api.production import grades

ROUTERS: list[APIRouter] = [grades.router]
