"""Shows a film to the real pipeline, and scores what it calls."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tablecam.calls.schema import Call
from tablecam.capture.frame import Frame
from tablecam.capture.video import Video
from tablecam.pipeline import Pipeline
from tablecam.referee.referee import Referee
from tablecam.rules.house import HouseRules
from tablecam.simulate.film import Film
from tablecam.simulate.scoring import Tally, score
from tablecam.simulate.truth_file import read_truth
from tablecam.storage.settings import Settings

ADVICE_INTERVAL = 1.0
"""Seconds between looks at the camera check."""
WARNING_SHARE = 0.25
"""Advice that shows for less than this part of a game is a passing hand or shadow, and no warning."""


@dataclass(frozen=True)
class Evaluation:
    tally: Tally
    calls: tuple[Call, ...]
    """Those that stand in the end."""
    warnings: frozenset[str]
    """The topics on which the camera check gave lasting advice."""


def referee_film(film: Film, frames: Iterable[Frame] | None = None) -> Evaluation:
    """Give the `frames` of the saved film to referee that. Without them it is drawn straight in, unencoded."""
    script = film.script
    lines, calls, warnings = _referee(script.house, film.frames() if frames is None else frames, script.duration)
    return Evaluation(score(script.calls, lines, film.hidden), calls, warnings)


def referee_video(path: Path) -> Evaluation:
    """A film that was saved, against the truth beside it. This needs no OpenGL."""
    truth = read_truth(path)
    with Video(path) as video:
        lines, calls, warnings = _referee(truth.house, video, video.duration or 0)
    return Evaluation(score(truth.calls, lines, truth.hidden), calls, warnings)


def _referee(
    house: HouseRules, frames: Iterable[Frame], end: float
) -> tuple[list[Call], tuple[Call, ...], frozenset[str]]:
    """Every call as it was announced, those that stand, and the warnings. As in `review`, the deal must show the game
    and the players, unless the options do."""
    pipeline, lines = Pipeline(Referee(house, Settings(house).find_out)), []
    checks: dict[int, set[str]] = {}
    for frame in frames:
        lines += [call for step in pipeline.see(frame) for call in step.calls]
        if (check := int(frame.t / ADVICE_INTERVAL)) not in checks:
            checks[check] = {advice.topic for advice in pipeline.view.advice}
    lines += pipeline.referee.finish(end)
    topics = [topic for advised in checks.values() for topic in advised]
    warnings = frozenset(topic for topic in topics if topics.count(topic) >= WARNING_SHARE * len(checks))
    return lines, tuple(pipeline.referee.calls), warnings
