"""From a script to a moving scene: who sits where, how the cards and hands move, and what the camera does."""
