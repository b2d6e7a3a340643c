"""What lets a phone install the site, and keep the entry form for when it has no signal."""

import json

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from cluckwork.web import assets

_ALWAYS_CHECK = {"Cache-Control": "no-cache", "X-Content-Type-Options": "nosniff"}

router = APIRouter(include_in_schema=False)


@router.get("/manifest.webmanifest")
async def manifest() -> Response:
    icons = [
        {
            "src": assets.asset_url(f"icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    app = {
        "name": "Cluckwork",
        "start_url": "/",
        "display": "standalone",
        "background_color": "#faf6ee",
        "theme_color": "#faf6ee",
        "icons": icons,
    }
    return JSONResponse(app, media_type="application/manifest+json", headers=_ALWAYS_CHECK)


@router.get("/service-worker.js")
async def service_worker() -> Response:
    """It names every asset's version, so browsers install it afresh when any of them changes."""
    script = f"const ASSETS = {json.dumps(assets.all_urls())};\n{assets.text('service-worker.js')}"
    return Response(script, media_type="text/javascript", headers=_ALWAYS_CHECK)
