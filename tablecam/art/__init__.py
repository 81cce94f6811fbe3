"""Drawn decks and tables, which calibration, the simulator and training all need."""
