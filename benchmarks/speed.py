"""Time decoding alone, a whole `tablecam review` process, and a 52-class YOLOv8n on every frame, on one video.

python benchmarks/speed.py VIDEO [--yolo FILE] [-- REVIEW OPTIONS]

The YOLOv8n file is made on the first run, which needs the `train` extra.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import av
import cv2

import tablecam  # noqa: F401 - it turns ONNX Runtime's telemetry off, and must come before it

# isort: split
import onnxruntime


def decode(video: Path, each: Callable[..., object] = lambda _: None) -> int:
    with av.open(str(video)) as container:
        frames = 0
        for frame in container.decode(video=0):
            each(frame.to_ndarray(format="bgr24"))
            frames += 1
    return frames


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("video", type=Path)
    parser.add_argument("--yolo", type=Path, default=Path("training/yolov8n.onnx"))
    parser.add_argument("--repeats", type=int, default=3, help="of decoding and review, in turn; the median counts")
    parser.add_argument("options", nargs="*", help="for review")
    args = parser.parse_intermixed_args()
    if not args.yolo.exists():
        os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false")
        from tablecam.train.baseline import export_yolo

        args.yolo.parent.mkdir(parents=True, exist_ok=True)
        export_yolo(args.yolo)
    command = [sys.executable, "-m", "tablecam", "review", str(args.video), "--json", *args.options]
    frames = decode(args.video)
    pairs = [
        (seconds(lambda: decode(args.video)), seconds(lambda: subprocess.run(command, check=True, capture_output=True)))
        for _ in range(args.repeats)
    ]
    decoding, review = map(statistics.median, zip(*pairs, strict=True))
    session = onnxruntime.InferenceSession(args.yolo)

    def detect(picture: cv2.typing.MatLike) -> None:
        session.run(None, {"images": cv2.dnn.blobFromImage(picture, 1 / 255, (640, 384), swapRB=True)})

    yolo = seconds(lambda: decode(args.video, detect))
    with av.open(str(args.video)) as container:
        length = (container.duration or 0) / av.time_base
    print(f"{args.video.name}: {frames} frames, {length:.1f} s")
    for name, taken in (("decoding to BGR", decoding), ("review", review), ("YOLOv8n", yolo)):
        print(f"{name:16} {taken:6.2f} s  {1000 * taken / frames:5.2f} ms a frame")
    print(f"review takes {review / decoding:.2f} times as long as decoding alone")
    print(
        f"review is {yolo / review:.1f} times as fast as YOLOv8n, and {length / review:.1f} times as fast as the game"
    )


if __name__ == "__main__":
    main()
