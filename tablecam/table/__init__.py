"""Turns frames into measurements of the table. `tablecam.measurements` defines look, mass and bearing."""
