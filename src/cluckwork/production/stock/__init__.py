"""Eggs in stock: lots, the ledger that changes them, levels by grade, drawing and tracing."""
