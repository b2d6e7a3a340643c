"""The statements with which a revision opens a table to farm transactions."""

from cluckwork.db.database import FARM_ROLE

# Once a transaction has set it, the setting reads as '' for the rest of the connection.
_CURRENT_FARM = "NULLIF(current_setting('cluckwork.farm', true), '')::uuid"


def confine_to_farm(
    table: str, privileges: str = "SELECT, INSERT, UPDATE, DELETE", column: str = "farm_id"
) -> list[str]:
    return [
        f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY",
        f"CREATE POLICY own_farm ON {table} USING ({column} = {_CURRENT_FARM})",
        f"GRANT {privileges} ON {table} TO {FARM_ROLE}",
    ]
