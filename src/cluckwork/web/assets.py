"""Style sheets, scripts and images. Their URLs change with their content, so browsers keep them."""

import hashlib
from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

FOLDER = Path(__file__).with_name("static")

_FILES = {path.name: path for path in FOLDER.iterdir()}
_VERSIONS = {
    name: hashlib.sha256(path.read_bytes()).hexdigest()[:10] for name, path in _FILES.items()
}
_HEADERS = {"Cache-Control": "public, max-age=31536000", "X-Content-Type-Options": "nosniff"}

router = APIRouter(include_in_schema=False)


def asset_url(name: str) -> str:
    return f"/static/{name}?v={_VERSIONS[name]}"


def all_urls() -> list[str]:
    return [asset_url(name) for name in sorted(_FILES)]


def text(name: str) -> str:
    return _FILES[name].read_text("utf-8")


@router.get("/static/{name}")
async def static_file(name: str) -> FileResponse:
    if name not in _FILES:
        raise HTTPException(404)
    return FileResponse(_FILES[name], headers=_HEADERS)
