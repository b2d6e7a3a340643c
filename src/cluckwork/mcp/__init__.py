"""The MCP server: its gate, the tool kit, and the tools."""

from importlib import import_module

from pydantic import BaseModel

# The SDK declares hundreds of models, for every revision of the protocol, and we meet a few dozen.
# Models that inherit this setting are built on first use, which spares a worker 6 MB.
BaseModel.model_config["defer_build"] = True
try:
    import_module("mcp")
finally:
    del BaseModel.model_config["defer_build"]
