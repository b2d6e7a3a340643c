"""Daily entries as history: they count eggs and birds, and put nothing in stock."""
