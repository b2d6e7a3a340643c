"""The script behind `fetch`, and the only importer of rattler. It prints why it failed."""

import asyncio
import os
import sys
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve
from rattler.networking import Client


async def download(spec: str, draft: Path, prefix: Path) -> None:
    """Install into `draft`/prefix a package that will work once it is moved to `prefix`."""
    client = Client.default_client()
    packages = await solve(
        ["conda-forge"],
        [spec],
        gateway=Gateway(draft / "index", client=client, show_progress=True),
        virtual_packages=VirtualPackage.detect(),
    )
    megabytes = sum(package.size or 0 for package in packages) / 1e6
    print(f"Downloading {len(packages)} packages, {megabytes:.0f} MB.", file=sys.stderr)
    await install(
        packages,
        draft / "prefix",
        alternative_target_prefix=prefix,
        cache_dir=draft / "packages",
        client=client,
        show_progress=True,
    )


def main() -> int:
    try:
        asyncio.run(download(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except KeyboardInterrupt:
        return 1
    except Exception as error:  # rattler's errors share no base class
        print(error, flush=True)
        return 1
    return 0


if __name__ == "__main__":
    # Rattler's threads outlive its work, and now and then abort an interpreter that shuts down.
    os._exit(main())
