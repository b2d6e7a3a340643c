"""Write the last run's tables into docs/performance.md: `python -m benchmarks.publish [FILE]`."""

import sys
from pathlib import Path

from benchmarks.report import DEFAULT_FILE, PAGE, published

report = Path(sys.argv[1]) if sys.argv[1:] else DEFAULT_FILE
PAGE.write_text(published(PAGE.read_text(), report.read_text()))
print(f"Wrote the tables of {report} into {PAGE}.")
