"""Films a script: as frames, or as an H.264 file with its truth beside it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import av
import numpy as np

from tablecam.art.library import Art
from tablecam.capture.frame import Frame
from tablecam.referee.calls import Call
from tablecam.rules.house import HouseRules
from tablecam.simulate.camera import Camera, margin_for, shutter_for
from tablecam.simulate.layout import Layout
from tablecam.simulate.look import Look
from tablecam.simulate.motion import Lying, Motion
from tablecam.simulate.props import Props
from tablecam.simulate.scene import Scene
from tablecam.simulate.script import Script, centre

TRUTH_VERSION = 1
WATCHED = 4.0
"""Seconds after a landing for which the card's time in view is counted."""
VISIBLE = 0.15
"""Seconds for which an index must be uncovered before a referee can be expected to read it."""


@dataclass
class Sighting:
    """When a card that landed was first at rest with an index in view, and for how many seconds in all."""

    card: Lying
    covered: float
    seen: float | None = None
    in_view: float = 0.0


class Film:
    """The same script, look and art always give the same frames."""

    def __init__(self, script: Script, look: Look | None = None, art: Art | None = None) -> None:
        self.script, self.look, self._art = script, look or Look(), art or Art()
        self._layout = Layout(script, self.look, margin_for(self.look))
        self._motion = Motion(script, self.look, self._layout)
        self._sightings: dict[int, Sighting] = {}

    def frames(self) -> Iterator[Frame]:
        script, look, layout = self.script, self.look, self._layout
        scene = Scene(self._motion, Props(script.seed, look, self._art, layout), layout, shutter_for(look))
        camera = Camera(script.seed, look, layout.card, script.duration)
        self._sightings = {call.id: self._sighting(call) for call in script.calls if call.type in ("play", "flip")}
        for number in range(round(script.duration * look.rate)):
            t = number / look.rate
            picture = scene.draw(t)
            for sighting in self._sightings.values():
                if sighting.card.since <= t < sighting.covered and scene.readable(sighting.card):
                    sighting.seen = sighting.seen or t
                    sighting.in_view += 1 / look.rate
            yield camera.frame(t, picture)

    def _sighting(self, call: Call) -> Sighting:
        pile = [card for card in self._motion.lying if card.spot == centre(call.pile or 0)]
        at = next(
            i for i, card in enumerate(pile) if card.since == call.t and call.card and card.code == call.card.code
        )
        later = [card.since for card in pile[at + 1 : at + 2]]
        return Sighting(pile[at], min(call.t + WATCHED, pile[at].until, *later))

    @property
    def hidden(self) -> set[int]:
        """The ids of the true calls whose cards were never in view, in the frames drawn so far."""
        return {number for number, sighting in self._sightings.items() if sighting.in_view < VISIBLE}

    def save(self, path: Path, quality: int = 23, preset: str = "veryfast") -> None:
        """Write the video, and its truth under the same name with `.json`. `quality` and `preset` are x264's."""
        with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
            stream = container.add_stream("libx264", self.look.rate, {"crf": str(quality), "preset": preset})
            assert isinstance(stream, av.VideoStream)
            codec = stream.codec_context
            codec.width, codec.height = self.look.size
            codec.pix_fmt = "yuv420p"
            for frame in self.frames():
                planes = np.concatenate([plane.ravel() for plane in (frame.luma, frame.u, frame.v)])
                container.mux(stream.encode(av.VideoFrame.from_ndarray(planes.reshape(-1, codec.width), "yuv420p")))
            container.mux(stream.encode())
        head = {"version": TRUTH_VERSION, "seed": self.script.seed, "options": _options(self.script.house)}
        lines = ",\n".join(json.dumps(self._line(call)) for call in self.script.calls)
        text = f'{json.dumps(head)[:-1]}, "calibrate": false, "calls": [\n{lines}\n]}}\n'
        path.with_suffix(".json").write_text(text, encoding="utf-8")

    def _line(self, call: Call) -> dict[str, Any]:
        line = {
            "type": call.type,
            "t": round(call.t, 3),
            "until": round(call.called, 3) if call.type == "stall" else None,
            "round": call.round,
            "tops": [top.code for top in call.tops if top] or None,
            "card": call.card.code if call.card and call.type != "foul" else None,
            "pile": call.pile,
            "player": call.player,
            "on": call.on.code if call.on else None,
            "verdict": call.verdict,
            "reason": call.reason if call.type == "foul" or call.reason == "beaten" else None,
            "slap": call.slap,
            "taken_by": call.taken_by,
        }
        line = {key: value for key, value in line.items() if value is not None}
        if sighting := self._sightings.get(call.id):
            line |= {"seen": sighting.seen and round(sighting.seen, 3), "in_view": round(sighting.in_view, 3)}
        return line


def film(script: Script, path: Path, look: Look | None = None, art: Art | None = None) -> Film:
    filmed = Film(script, look, art)
    filmed.save(path)
    return filmed


def _options(house: HouseRules) -> list[str]:
    """The flags with which to referee a game under these rules."""
    options = []
    for field in fields(house):
        if (value := getattr(house, field.name)) != field.default:
            options += [f"--{field.name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return options
