"""Turns measurements into calls, by the rules. `tablecam.measurements` defines look, mass, bearing and odds."""
