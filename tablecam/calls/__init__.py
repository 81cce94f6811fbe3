"""What a call is, as JSON and in words."""
