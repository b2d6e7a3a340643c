"""Backups of the whole database: taking one, reading one, and restoring one."""
