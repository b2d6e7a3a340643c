"""Feed, packaging and medicine in the store. Nothing here shows what they cost."""
