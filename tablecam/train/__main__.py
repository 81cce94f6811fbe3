"""`python -m tablecam.train`: train the shipped models. Run it again after an interruption and it goes on."""

import argparse
import math
import os
import shutil
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from tablecam.art.library import Art, load_art
from tablecam.picture import Picture
from tablecam.train import feed, trial
from tablecam.train.scene import Scene
from tablecam.vision.networks import NAMES


@dataclass(frozen=True)
class Effort:
    steps: int
    first_samples: int
    range_chunks: int
    """Chunks of samples from which the quantiser learns the range of each layer."""
    trial_scenes: int


EFFORTS = {"tiny": Effort(8, 8, 3, 6), "full": Effort(60_000, 300, 8, 150)}
TRIAL_SEED, RANGE_SEED = 1, 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tablecam.train", description=__doc__)
    add = parser.add_argument
    add("--effort", choices=EFFORTS, default="full", help="tiny only tries the command out, and replaces nothing")
    add("--minutes", type=float, default=math.inf, help="fit the learning into this time, with fewer steps")
    add("--only", nargs="+", choices=NAMES, default=list(NAMES), help="the networks to train; the others are kept")
    add("--fresh", action="store_true", help="start from nothing, not from the float weights or the models")
    add("--rate", type=float, default=3e-3, help="for trained networks: a short run needs less, or they forget")
    add("--rendered", type=float, default=0.6, help="share of the drawing time for 3D scenes; 0 needs no OpenGL")
    add("--workers", type=int, default=max(1, (os.cpu_count() or 1) - 1), help="processes that draw scenes")
    add("--work", type=Path, default=Path("training"), help="where the art, checkpoints and new models go")
    add("--models", type=Path, default=Path("models"), help="the models to beat and replace")
    add("--weights", type=Path, default=Path("weights"), help="their float weights, to start from and replace")
    return parser


def _start(name: str, options: argparse.Namespace) -> Path | None:
    kept = [options.weights / f"{name}.pt", options.models / f"{name}.onnx"]
    kept += [options.weights / "locator.pt"] * (name == "people")
    return None if options.fresh else next((path for path in kept if path.exists()), None)


def _export(names: list[str], run: Path, art: Art, rendered: float, count: int) -> None:
    from tablecam.train.export import export

    pictures: dict[str, list[Picture]] = defaultdict(list)
    for chunk in islice(feed.chunks(RANGE_SEED, art, rendered, names), count):
        for name, (stacked, *_) in chunk.items():
            pictures[name] += list(stacked)
    for name in names:
        export(name, run / f"{name}.pt", np.array(pictures[name]), run / "models" / f"{name}.onnx")


def _judge(options: argparse.Namespace, run: Path, scenes: list[Scene]) -> None:
    complete = all((options.models / f"{name}.onnx").exists() for name in NAMES)
    new, old = trial.score(run / "models", scenes), trial.score(options.models, scenes) if complete else {}
    print(f"On {len(scenes)} held-out scenes, the new models in {run / 'models'} (and those in {options.models}):")
    for check, share in new.items():
        print(f"  {check}: {share:.1%}" + (f" ({old[check]:.1%})" if check in old else ""))
    if options.effort == "full" and old and trial.beats(new, old):
        options.weights.mkdir(exist_ok=True)
        for name in options.only:
            shutil.copy(run / "models" / f"{name}.onnx", options.models)
            shutil.copy(run / f"{name}.pt", options.weights)
        print(f"The new models have replaced them, and their weights are in {options.weights}.")


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if not (min(options.minutes, options.workers, options.rate) > 0 and 0 <= options.rendered < 1):
        parser.error("--minutes, --workers and --rate must be above 0, and --rendered from 0 to under 1.")
    for name in set(NAMES) - set(options.only):
        if not (options.models / f"{name}.onnx").exists():
            parser.error(f"There is no {name}.onnx in {options.models} to keep. Add {name} to --only.")
    try:
        from tablecam.train.loop import Plan, train

        art = load_art(options.work / "art")
    except ModuleNotFoundError as error:
        parser.error(f'{error.name} is missing. Install what training needs: pip install -e ".[train]"')
    except FileNotFoundError as error:
        parser.error(str(error))
    effort, run = EFFORTS[options.effort], options.work / options.effort
    plan = Plan(
        effort.steps, options.minutes * 60, effort.first_samples, options.rendered, options.workers, options.rate
    )
    train(plan, art, {name: _start(name, options) for name in options.only}, run)
    print("Exporting.", flush=True)
    (run / "models").mkdir(exist_ok=True)
    for model in options.models.glob("*.onnx"):
        shutil.copy(model, run / "models")
    _export(options.only, run, art, options.rendered, effort.range_chunks)
    scenes = islice(feed.scenes(TRIAL_SEED, art, options.rendered), effort.trial_scenes)
    _judge(options, run, [scene for scene, _ in scenes])
    print(f"This run is finished. Delete {run} to start another.")


if __name__ == "__main__":
    main()
