"""Finds the peaks in the pile network's rates. The rates around an event sum to its probability."""

from dataclasses import dataclass

import numpy as np

from tablecam.picture import Array

SPAN = 3
"""Looks on each side of a peak over which the network spreads one event."""
DOUBLE_MASS = 1.55
"""The mass from which a peak is split into two events."""
_BROAD = np.array([1, 2, 2, 2, 2, 2, 1]) / 2
_SHARP = np.array([0, 0, 1, 2, 1, 0, 0])


@dataclass(frozen=True, eq=False)
class Peak:
    kind: str
    t: float
    rates: Array
    """The part of each look's rate that belongs to this peak."""
    mass: float
    bearing: complex

    @classmethod
    def of(cls, looks: Array, kind: str, rates: Array) -> "Peak":
        mass = float(rates.sum())
        t = float(looks["t"][round(float(rates @ np.arange(len(rates))) / mass)])
        return cls(kind, t, rates, mass, complex(rates @ looks["bearing" if kind == "laid" else "slapper"]) / mass)

    def mean(self, values: Array) -> complex:
        return complex(self.rates @ values / self.mass)


def peaks(looks: Array, kind: str, least: float) -> list[Peak]:
    """The peaks of one kind of rate that have at least this mass."""
    rates, found = looks[kind].copy(), []
    while rates.sum() >= least and (mass := np.convolve(rates, _BROAD)[SPAN:-SPAN]).max() >= least:
        top = int(np.where(mass >= least, mass + np.convolve(rates, _SHARP)[SPAN:-SPAN], 0).argmax())
        span, own = slice(max(0, top - SPAN), top + SPAN + 1), np.zeros(len(rates))
        own[span] = rates[span]
        if own.sum() > DOUBLE_MASS:
            own = np.diff(np.minimum(own.cumsum(), own.sum() / 2), prepend=0)
        rates -= own
        found.append(Peak.of(looks, kind, own))
    return found
