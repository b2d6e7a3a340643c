"""The declarations that the routes of costs share."""

from cluckwork.core.access import ADMIN_ONLY, COSTS_READ, COSTS_WRITE
from cluckwork.http.access import role, scope

READING = [role(ADMIN_ONLY), scope(COSTS_READ)]
WRITING = [role(ADMIN_ONLY), scope(COSTS_WRITE)]
