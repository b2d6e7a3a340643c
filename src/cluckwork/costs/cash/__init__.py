"""What is in each money account, and the records that only move or count money."""
