"""Print how often `tablecam read` is right at each confidence, on labelled photos.

python benchmarks/confidence.py FOLDER...

Each folder has a labels.jsonl with `image`, `cards` and `tags`. Photos tagged `stray` have unlabelled cards, and are
left out, as are the cards under `either`, which are barely covered or cut by the frame.
"""

import json
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

BANDS = (0, 0.8, 0.9, 0.97, 0.99, 1.001)


def readings(folder: Path) -> list[tuple[float, bool]]:
    labels = (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, labels) if "stray" not in row["tags"]]
    command = [sys.executable, "-m", "tablecam", "read", "--json", *(str(folder / row["image"]) for row in rows)]
    found = []
    for row, line in zip(rows, subprocess.check_output(command, text=True).splitlines(), strict=True):
        unclaimed = Counter(row["cards"])
        for card in sorted(json.loads(line)["cards"], key=lambda card: -card["confidence"]):
            if card["card"] and card["card"] not in row.get("either", []):
                true = next((code for code in +unclaimed if code.startswith(card["card"].rstrip("?"))), None)
                unclaimed[true] -= 1
                found.append((card["confidence"], true is not None))
    return found


def main() -> None:
    found = [reading for folder in sys.argv[1:] for reading in readings(Path(folder))]
    if not found:
        sys.exit(__doc__)
    print("| Confidence | Cards | Mean confidence | Right |\n|---|---|---|---|")
    for low, high in pairwise(BANDS):
        if band := [(confidence, right) for confidence, right in found if low <= confidence < high]:
            mean, right = sum(confidence for confidence, _ in band) / len(band), sum(right for _, right in band)
            print(f"| {low:g} to {min(high, 1):g} | {len(band)} | {mean:.1%} | {right} ({right / len(band):.1%}) |")


if __name__ == "__main__":
    main()
