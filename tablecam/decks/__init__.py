"""Learned decks: taking in pictures of cards, learning from them, and storing the result."""
