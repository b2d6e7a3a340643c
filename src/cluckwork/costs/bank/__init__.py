"""The lines of bank statements, and matching them to the books."""
