"""Random moments of card games, each with its truth, for training."""

from tablecam.simulate.stills.stills import Still, Stills

__all__ = ["Still", "Stills"]
