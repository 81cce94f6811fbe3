"""Games played by bots and filmed in three dimensions, each with its true calls."""
