"""`python -m tablecam.train`: train the shipped models. Run it again after an interruption and it goes on."""

import argparse
import math
import os
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from tablecam.art.library import Art, load_art
from tablecam.train.dataset import SAMPLERS, DataSources
from tablecam.train.pile.textures import load_textures

NETWORKS = (*SAMPLERS, "pile")


@dataclass(frozen=True)
class Effort:
    steps: int
    first_chunks: int
    range_chunks: int
    """Chunks of samples from which the quantiser learns the range of each layer."""
    trial_scenes: int
    trial_films: int


EFFORTS = {"tiny": Effort(8, 2, 1, 6, 4), "full": Effort(60_000, 8, 8, 1500, 400)}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tablecam.train", description=__doc__)
    add = parser.add_argument
    add("--effort", choices=EFFORTS, default="full", help="tiny only tries the command out, and replaces nothing")
    add("--steps", type=int, help="take this many steps, and not the effort's own number")
    add("--minutes", type=float, default=math.inf, help="fit the learning into this time, with fewer steps")
    add(
        "--only", nargs="+", choices=NETWORKS, default=list(NETWORKS), help="the networks to train; the others are kept"
    )
    add("--fresh", action="store_true", help="start from nothing, not from the float weights")
    add("--rate", type=float, help="for trained networks; by default 0.003 on a GPU and 0.0002 on a processor")
    add("--keep", type=float, default=1, help="share of the change to the float weights that is kept at the end")
    add("--rendered", type=float, default=0.2, help="share of still scenes in three dimensions; 0 needs no OpenGL")
    add("--games", type=Path, help="a folder of the simulator's games for the pile network; a third are held out")
    add("--workers", type=int, default=max(1, (os.cpu_count() or 1) - 1), help="processes that draw scenes")
    add("--art", type=Path, default=Path("training/art"), help="where the art and the textures are kept")
    add("--out", type=Path, help="for checkpoints, new models and their scores; by default training/EFFORT")
    add("--models", type=Path, default=Path("models"), help="the models to beat and replace")
    add("--weights", type=Path, default=Path("weights"), help="their float weights, to start from and replace")
    return parser


def _check(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    for name in ("steps", "minutes", "rate", "workers"):
        if (value := getattr(options, name)) is not None and not value > 0:
            parser.error(f"--{name} must be above 0.")
    for name in ("rendered", "keep"):
        if not 0 <= getattr(options, name) <= 1:
            parser.error(f"--{name} must be from 0 to 1.")
    if options.games and not any(options.games.glob("*-players-*.mp4")):
        parser.error(f"There are no games in {options.games}. Film some with benchmarks/fresh_games.py --films.")
    if not any(options.models.glob("*.onnx")):
        parser.error(f"There are no models in {options.models} to compare with. Name their folder with --models.")
    for name in options.only:
        if not (options.fresh or (options.weights / f"{name}.pt").exists()):
            parser.error(f"There is no {name}.pt in {options.weights}. Name its folder with --weights, or add --fresh.")


def _sources(options: argparse.Namespace) -> tuple[DataSources, DataSources]:
    """To learn from, and held out. Scenes and games are held out by their seeds, and traced films by textures too."""
    stills = DataSources(load_art(options.art) if SAMPLERS.keys() & options.only else Art(), options.rendered)
    if "pile" not in options.only:
        return stills, stills
    learned, held_out = load_textures(options.art).split()
    games = sorted(options.games.glob("*-players-*.mp4")) if options.games else []
    tried = tuple(video for video in games if int(video.stem.partition("-")[0]) % 3 == 0)
    others = tuple(video for video in games if video not in tried)
    return replace(stills, textures=learned, games=others), replace(stills, textures=held_out, games=tried)


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    _check(parser, options)
    try:
        from tablecam.train.evaluation import compare_all, export_all, model_files
        from tablecam.train.loop import TrainingPlan, train

        sources, held_out = _sources(options)
    except ModuleNotFoundError as error:
        parser.error(f'{error.name} is missing. Install what training needs: pip install -e ".[train]"')
    except FileNotFoundError as error:
        parser.error(str(error))
    effort, run = EFFORTS[options.effort], options.out or Path("training", options.effort)
    plan = TrainingPlan(
        options.steps or effort.steps,
        options.minutes * 60,
        effort.first_chunks,
        options.workers,
        options.rate,
        options.keep,
    )
    trained = {name: None if options.fresh else options.weights / f"{name}.pt" for name in options.only}
    try:
        train(plan, sources, trained, run)
    except FileExistsError as error:
        parser.error(str(error))
    print("Exporting, and trying the new models on what was held out.", flush=True)
    export_all(options.only, sources, run, effort.range_chunks, options.workers)
    sizes = effort.trial_scenes, effort.trial_films
    comparisons = list(compare_all(options.only, held_out, run, options.models, *sizes, options.workers))
    report = "".join(f"{line}\n" for comparison in comparisons for line in comparison.lines())
    (run / "scores.txt").write_text(report, "utf-8")
    print(report, end="")
    better = [name for each in comparisons if each.new.beats(each.old) for name in each.names]
    for name in better if options.effort == "full" else []:
        options.weights.mkdir(exist_ok=True)
        shutil.copy(run / f"{name}.pt", options.weights)
        for file in model_files(name):
            shutil.copy(run / file, options.models)
        print(f"The new {name} network has replaced the one in {options.models} and {options.weights}.")
    print(f"This run is finished, and its results are in {run}. Delete that, or give --out, to start another.")


if __name__ == "__main__":
    main()
