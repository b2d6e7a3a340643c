class PostgresError(Exception):
    """Postgres or one of its programs failed. The message names the cause and the remedy."""
