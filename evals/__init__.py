"""Farm requests put to a model through the MCP endpoint, and scored. See docs/evals.md."""
