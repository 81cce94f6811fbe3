"""From a picture to the cards and backs in it."""
