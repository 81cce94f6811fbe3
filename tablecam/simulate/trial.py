"""Shows a film to the real pipeline, and scores what it calls."""

from collections.abc import Iterable
from dataclasses import dataclass

from tablecam.capture.frame import Frame
from tablecam.pipeline import Pipeline
from tablecam.referee.calls import Call
from tablecam.simulate.film import Film
from tablecam.simulate.scoring import Tally, score

CHECK_EVERY = 1.0
"""Seconds between looks at the camera check."""
LASTING = 0.25
"""Advice that shows for less than this part of a game is a passing hand or shadow, and no warning."""


@dataclass(frozen=True)
class Trial:
    tally: Tally
    calls: tuple[Call, ...]
    """Those that stand in the end."""
    warnings: frozenset[str]
    """The topics on which the camera check gave lasting advice."""


def referee_film(film: Film, frames: Iterable[Frame] | None = None) -> Trial:
    """Give the `frames` of the saved film to referee that. Without them it is drawn straight in, unencoded."""
    pipeline, lines = Pipeline(film.script.house), []
    checks: dict[int, set[str]] = {}
    for frame in film.frames() if frames is None else frames:
        lines += [call for step in pipeline.see(frame) for call in step.calls]
        if (check := int(frame.t / CHECK_EVERY)) not in checks:
            checks[check] = {advice.topic for advice in pipeline.table.view.advice}
    lines += pipeline.referee.finish(film.script.duration)
    topics = [topic for advised in checks.values() for topic in advised]
    warnings = frozenset(topic for topic in topics if topics.count(topic) >= LASTING * len(checks))
    return Trial(score(film.script.calls, lines, film.hidden), tuple(pipeline.referee.calls), warnings)
