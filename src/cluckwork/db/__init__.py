"""Connections, transactions, the schema and the local Postgres launcher."""
