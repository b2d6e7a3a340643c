"""What every service shares: access, money, paging, errors, lifecycles, idempotency, audit."""
