import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from tests.support.process import environment

ROOT = Path(__file__).parents[2]


def unpacked_sdist(folder):
    (sdist,) = SdistBuilder(str(ROOT)).build(directory=str(folder))
    subprocess.run(["tar", "-xzf", sdist, "--strip-components=1"], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("source", [lambda _: ROOT, unpacked_sdist], ids=["checkout", "sdist"])
def test_the_wheel_has_every_file_and_works_outside_the_checkout(source, tmp_path):
    (wheel,) = WheelBuilder(str(source(tmp_path))).build(
        directory=str(tmp_path), versions=["standard"]
    )
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
        shipped = set(archive.namelist())
    sources = [path for path in (ROOT / "src").rglob("*") if path.is_file()]
    expected = {str(path.relative_to(ROOT / "src")) for path in sources if path.suffix != ".pyc"}
    assert expected <= shipped

    env = environment(data_dir=tmp_path / "data") | {"PYTHONPATH": str(site)}
    command = [sys.executable, "-m", "cluckwork", "migrate"]
    ran = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.stdout, ran.stderr) == ("The database is up to date.\n", "")
