"""Cards, seats, house rules, Speed, Spit and the match. Plain Python: a move gives a new position."""
