"""Sales orders: reading them, pricing and storing them, and their lifecycle."""
