"""How flocks are doing: against their breed, against their own recent days, and ahead."""
