from tests.guards.calls import Row
from tests.guards.rows import READ

ORDER = 5  # Before production's pattern for all pages of a flock.
ROWS = [
    Row("OMSWR", READ, "GET /reports/warnings", "read_flock_warnings", {"flock_id": "@flock"}),
    Row("OMSWR", READ, "GET /reports/forecast", "read_forecast", {"grade_id": "@grade"}),
    Row("OMSWR", READ, "GET /reports/forecast", "read_forecast", {"flock_id": "@flock"}),
]
PAGES = {"/forecast|/flocks/ID/curve": "OMSWR"}
REVIEWED_TEXT = {"read_forecast method"}
