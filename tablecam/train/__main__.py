"""`python -m tablecam.train`: rebuild the shipped models. Run it again after an interruption and it goes on."""

import argparse
import os
import shutil
from pathlib import Path

from tablecam.art.library import load_art
from tablecam.train.shards import write_shard

SHARDS = 90


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tablecam.train", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("training"), help="where scenes and checkpoints go")
    parser.add_argument("--models", type=Path, default=Path("models"), help="the models to beat and replace")
    parser.add_argument("--effort", type=float, default=1, help="scales the number of scenes and of steps")
    options = parser.parse_args()
    # Ultralytics reads these as it is imported: no analytics, and no installs at run time.
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=str(options.work.resolve()))
    try:
        art = load_art(options.work / "art")
    except FileNotFoundError as error:
        parser.error(str(error))
    from tablecam.train.export import export
    from tablecam.train.fit import COURSES, HELD_OUT, fit
    from tablecam.train.trial import merit

    shards = max(2, round(SHARDS * options.effort))
    for number in range(shards):
        print(f"scenes {number + 1}/{shards}", flush=True)
        write_shard(options.work / "scenes", number, art)
    (trained := options.work / "models").mkdir(exist_ok=True)
    for name, course in COURSES.items():
        fit(name, options.work, max(1, round(course.steps * options.effort)))
        export(name, options.work, trained / f"{name}.onnx")
    new, old = (merit(folder, options.work / "scenes" / HELD_OUT) for folder in (trained, options.models))
    print(f"On scenes held out of training, right less wrong: {new:.1%} for the new models, {old:.1%} for the old.")
    if new > old:
        shutil.copytree(trained, options.models, dirs_exist_ok=True)
    print(f"The new models are in {options.models if new > old else trained}.")


main()
