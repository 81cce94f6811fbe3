"""Watching one Spit player's row of stock piles."""

import numpy as np

from tablecam.changes import Change, Stocks
from tablecam.picture import Array, Quad
from tablecam.rules.seats import Seat
from tablecam.table.layout import ROW_GAP, Layout
from tablecam.table.look import Look, reading
from tablecam.table.motion import Motion, Patch
from tablecam.table.shot import Shot
from tablecam.vision import quads
from tablecam.vision.reader import Reader
from tablecam.vision.sighting import Sighting
from tablecam.vision.survey import uncovered

ROW_LENGTH = 3.2
"""Card heights from the middle to each end of a row, with room for a sixth pile."""
EVERY = 0.1
SETTLED = 0.08
"""Seconds for which the row must have been still."""


class StockRow:
    def __init__(self, reader: Reader, motion: Motion, layout: Layout, seat: Seat) -> None:
        self._reader, self._motion, self._layout, self._seat = reader, motion, layout, seat
        self._side = float(np.sign(layout.towards(seat) @ layout.across))
        mine = [card for card in layout.others if layout.offset(card.sighting.centre)[1] * self._side > ROW_GAP]
        faces = [card.sighting for card in mine if card.sighting.face_up]
        self._height = float(np.median([face.height for face in faces])) if faces else layout.card_height
        self._depth = float(np.median([layout.offset(face.centre)[1] for face in faces])) if faces else 1.3 * self._side
        # Every stock top is face up as a round begins, so a back in the row is the spit pile.
        self._spit_piles = [card.sighting.quad for card in mine if not card.sighting.face_up and card.free]
        middle = layout.middle + layout.across * self._depth * layout.card_height
        self._middle, self._reach = middle, np.abs(layout.along) * ROW_LENGTH * self._height + 0.62 * self._height
        self._patch = Patch(0.004)
        self._known: list[tuple[Quad, Sighting, Patch]] = []
        self._looked = -np.inf
        self._told: tuple[object, ...] | None = None

    def watch(self, shot: Shot) -> list[Change]:
        motion = self._motion
        region = motion.region(self._middle, self._reach - 0.2 * self._height)
        if (
            shot.t - self._looked < EVERY
            or not self._patch.changed(motion)
            or motion.stirred(region, shot.t - SETTLED) > 0.01
        ):
            return []
        self._looked = shot.t
        self._patch.remember(motion, region)
        margin = self._reach + 0.2 * self._height
        look = Look(self._reader, shot, self._middle - margin, self._middle + margin, self._height)
        if look.hands_at(self._line()).max() > 0.6:
            return []
        tops = sorted(uncovered(self._read(look)), key=lambda top: self._layout.offset(top.centre)[0])
        for top in tops:
            motion.accept(top.quad)
        faces = tuple(reading(top.belief) for top in tops if top.face_up)
        stocks = Stocks(shot.t, self._seat, faces, len(tops) - len(faces))
        told, self._told = self._told, (stocks.face_down, *(face.card for face in faces))
        return [stocks] if told != self._told else []

    def _line(self) -> Array:
        return np.asarray(self._middle + np.linspace(-2.4, 2.4, 25)[:, None] * self._layout.along * self._height)

    def _read(self, look: Look) -> list[Sighting]:
        known = []
        for outline in look.outlines:
            depth = self._layout.offset(quads.centre(outline.quad))[1]
            spit_pile = outline.back > 0.5 and any(quads.overlap(outline.quad, pile) > 0.5 for pile in self._spit_piles)
            if outline.score < 0.3 or abs(depth - self._depth) > 0.5 or depth * self._side < ROW_GAP or spit_pile:
                continue
            same = [
                old
                for old in self._known
                if quads.apart(outline.quad, old[0]) < 0.03 and not old[2].changed(self._motion)
            ]
            if same:
                known.append(same[0])
            elif seen := look.read(outline, self._layout.mirrored):
                patch = Patch(0.02)
                patch.remember(self._motion, self._motion.region(seen.centre, 0.4 * self._height))
                known.append((outline.quad, seen, patch))
        self._known = known
        return [seen for _, seen, _ in known]
