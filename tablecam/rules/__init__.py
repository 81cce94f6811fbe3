"""Cards, seats, house rules, Speed, Spit and the match. Plain Python, with undo."""
