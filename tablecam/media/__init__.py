"""Pictures and files made from a game: evidence, moments, exports and the report."""
