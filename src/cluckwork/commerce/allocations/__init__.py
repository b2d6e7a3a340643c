"""Which money settles which debt, and from which day."""
