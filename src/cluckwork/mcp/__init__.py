"""The MCP server: its gate, the tool kit, and the tools."""
