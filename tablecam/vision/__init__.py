"""Finds and reads the cards in a picture."""
