"""Daily entries: their counts, reading them, and recording one day or years of them."""
