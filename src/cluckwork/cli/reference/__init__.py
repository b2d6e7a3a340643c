"""The pages of docs/reference, read from the assembled app so that nothing is left out."""

from cluckwork.app import create_app
from cluckwork.cli.reference import access, commands, limits, settings, tools
from cluckwork.http.access import declared_routes
from cluckwork.settings import Settings

_NOTICE = "<!-- Written by `cluckwork docs`. Change the code, not this page. -->"


def pages() -> dict[str, str]:
    # Not read from the environment, so that the pages are the same on every machine.
    app = create_app(Settings.model_construct(metrics_token="set, so that its route is listed"))
    routes, served = declared_routes(app), list(app.state.tools.values())
    blocks = {
        "tools.md": tools.page(served, routes),
        "access.md": access.page([each.tool for each in served], routes),
        "commands.md": commands.page(),
        "settings.md": settings.page(),
        "limits.md": limits.page(),
    }
    return {name: "\n\n".join([_NOTICE, *page]) + "\n" for name, page in blocks.items()}
