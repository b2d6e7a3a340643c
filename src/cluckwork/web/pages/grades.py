"""Grades and units."""

from cluckwork.core.access import ADMIN_ONLY
from cluckwork.production.grades import GradePatch, NewGrade, grades
from cluckwork.production.units import NewUnit, UnitPatch, units
from cluckwork.web.pages.named import add_named_pages
from cluckwork.web.routing import page_router

router = page_router()


add_named_pages(router, grades, NewGrade, GradePatch, ADMIN_ONLY)
add_named_pages(router, units, NewUnit, UnitPatch, ADMIN_ONLY)
