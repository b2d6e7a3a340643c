"""The declarations that the production routes share."""

from cluckwork.core.access import (
    ADMIN_ONLY,
    ANY_ROLE,
    ENTRIES_WRITE,
    FARM_MANAGE,
    FARM_READ,
    PRODUCTION_WRITE,
)
from cluckwork.http.access import role, scope

READING = [role(ANY_ROLE), scope(FARM_READ)]
RECORDING = [role(PRODUCTION_WRITE), scope(ENTRIES_WRITE)]
CORRECTING = [role(ADMIN_ONLY), scope(ENTRIES_WRITE)]
MANAGING = [role(ADMIN_ONLY), scope(FARM_MANAGE)]
