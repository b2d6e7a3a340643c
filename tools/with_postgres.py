"""Run tests on one major version of Postgres, fetched if the machine lacks it.

.venv/bin/python tools/with_postgres.py 18 make test
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from cluckwork.db.local import cluster, local_postgres

if __name__ == "__main__":
    if len(sys.argv) < 3 or not sys.argv[1].isdecimal():
        sys.exit(__doc__)
    cluster.MAJORS = (int(sys.argv[1]),)
    with tempfile.TemporaryDirectory() as folder, local_postgres(Path(folder)) as url:
        ran = subprocess.run(sys.argv[2:], env=os.environ | {"CLUCKWORK_TEST_DATABASE_URL": url})
    sys.exit(ran.returncode)
