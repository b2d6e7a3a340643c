"""Generated farms, kept as template databases and handed out as copies."""
