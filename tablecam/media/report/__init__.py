"""The report of a game: one HTML file that needs no network and runs no script."""
