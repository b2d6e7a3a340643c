"""Views in the chat (MCP Apps). A reading tool names a function that makes a `Panel` of its result.

Every view is one small document, which shows the HTML that comes in the result's `_meta`. That HTML
is drawn by the pages' own macros, so a chart is the same in both places, and no model reads it.
"""

from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import mcp_types

from cluckwork.core.context import Context
from cluckwork.mcp.registry import PREFIX, Tool
from cluckwork.web.charts import Panel, draw
from cluckwork.web.rendering import templates

EXTENSION = "io.modelcontextprotocol/ui"
MIME_TYPE = "text/html;profile=mcp-app"
HTML_KEY = "cluckwork/html"

_SCHEME = "ui://cluckwork/"
_META = {"ui": {"prefersBorder": True}}  # With no `csp`, a host lets the view reach no network.


def wanted(capabilities: dict[str, Any] | None) -> bool:
    """A stateless call of an older revision has no capabilities, so it always gets the view."""
    extensions = (capabilities or {}).get("extensions")
    return capabilities is None or (isinstance(extensions, dict) and EXTENSION in extensions)


def uri_of(tool: Tool) -> str:
    return _SCHEME + tool.name.removeprefix(PREFIX)


def tool_name(uri: str) -> str:
    return PREFIX + uri.removeprefix(_SCHEME) if uri.startswith(_SCHEME) else ""


def listing(tool: Tool) -> mcp_types.Resource:
    return mcp_types.Resource(
        uri=uri_of(tool),
        name=f"{tool.name}_view",
        title=tool.title,
        mime_type=MIME_TYPE,
        _meta=_META,
    )


def document(tool: Tool) -> mcp_types.TextResourceContents:
    return mcp_types.TextResourceContents(
        uri=uri_of(tool), mime_type=MIME_TYPE, text=_document(), _meta=_META
    )


def result_meta(ctx: Context, panel: Panel) -> dict[str, Any]:
    drawings = [draw(ctx.farm, chart) for chart in panel.charts if chart.places]
    html = templates.get_template("chat/panel.html").render(ctx=ctx, panel=panel, drawings=drawings)
    return {HTML_KEY: html}


@cache
def _document() -> str:
    here, static = files(__name__), files("cluckwork.web") / "static"
    sheets = [static / "tokens.css", static / "charts.css", here / "view.css"]
    return (
        '<!doctype html><html><head><meta charset="utf-8"><title>Cluckwork</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{''.join(sheet.read_text('utf-8') for sheet in sheets)}</style></head>"
        f'<body><main data-key="{HTML_KEY}" data-version="{version("cluckwork")}"></main>'
        f"<script>{(here / 'view.js').read_text('utf-8')}</script></body></html>"
    )
