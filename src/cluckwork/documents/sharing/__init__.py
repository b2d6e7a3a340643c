"""Links to documents, and mail."""
