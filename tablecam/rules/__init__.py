"""Cards, seats and house rules. Plain Python."""
