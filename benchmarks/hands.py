"""Print how well the people network finds real hands and arms, on labelled frames.

python benchmarks/hands.py FOLDER

The folder has frames/CLIP-NUMBER.png, and for each a mask of the same name in masks/, white where a person is.
Frames go through the thumbnail that the watcher has, with its soft colour.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from tablecam.vision.crops import PEOPLE_STRIDE
from tablecam.vision.networks import shipped
from tablecam.vision.people import people

LONG_SIDE = 288


def thumbnail(frame: np.ndarray) -> np.ndarray:
    scale = LONG_SIDE / max(frame.shape[:2])
    size = [round(side * scale / PEOPLE_STRIDE) * PEOPLE_STRIDE for side in frame.shape[1::-1]]
    luma, *colour = cv2.split(cv2.cvtColor(cv2.resize(frame, size, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2YUV))
    soft = [cv2.resize(cv2.resize(plane, None, fx=0.5, fy=0.5), size) for plane in colour]
    return cv2.cvtColor(cv2.merge([luma, *soft]), cv2.COLOR_YUV2BGR)


def counted(frame: Path, mask: Path) -> Counter[str]:
    found = people(shipped(), thumbnail(cv2.imread(str(frame)))).person > 0.5
    true = (
        cv2.resize(cv2.imread(str(mask), cv2.IMREAD_GRAYSCALE), found.shape[::-1], interpolation=cv2.INTER_AREA) > 127
    )
    return Counter(
        frames=1,
        both=(found & true).sum(),
        missed=(true & ~found).sum(),
        false=(found & ~true).sum(),
        bare=(~true).sum(),
    )


def main() -> None:
    frames = sorted(Path(sys.argv[1]).glob("frames/*.png")) if len(sys.argv) == 2 else []
    if not frames:
        sys.exit(__doc__)
    clips: dict[str, Counter[str]] = defaultdict(Counter)
    for frame in frames:
        clips[frame.stem.rpartition("-")[0]] += counted(frame, frame.parents[1] / "masks" / frame.name)
    print("| Clip | Frames | Overlap | People found | Bare table taken for a person |\n|---|---|---|---|---|")
    for name, n in [*clips.items(), ("All", sum(clips.values(), Counter()))]:
        true = n["both"] + n["missed"]
        overlap, found = (f"{n['both'] / whole:.1%}" if true else "–" for whole in (true + n["false"], true))
        print(f"| {name} | {n['frames']} | {overlap} | {found} | {n['false'] / n['bare']:.2%} |")


if __name__ == "__main__":
    main()
