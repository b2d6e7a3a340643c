"""Reports on money: balances, aging, statements and sales summaries."""
