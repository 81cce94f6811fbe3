"""Turns whatever a decoder gives into the one kind of `Frame` that the rest of tablecam reads."""

import struct
from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter

from tablecam.capture.frame import Frame
from tablecam.picture import Array, Picture

LONGEST_SIDE = 1920
"""Pixels beyond full HD make no card easier to read, and every later step slower."""

# FFmpeg's numbers for a picture's colour tags.
FULL_RANGE, PQ, HLG = 2, 16, 18
BT2020 = 9
MATRICES = {1: Colorspace.ITU709, 4: Colorspace.FCC, 7: Colorspace.SMPTE240M} | dict.fromkeys(
    (BT2020, 10, 13, 14), BT2020
)
"""Those other than a Frame's own, BT.601, as the scaler names them. It refuses rare ones, so the nearest stands in."""

SAME_SHAPE = 0.02
"""The share by which width to height may differ at another resolution: encoders round the sides to whole blocks."""

KNEE = 0.7
"""Light up to this share of diffuse white is kept as it is. Brighter light is squeezed into what remains."""

BT2020_TO_BT709 = np.array([[1.119, -0.101, -0.018], [-0.008, 1.133, -0.125], [-0.073, -0.587, 1.660]])
"""For blue, green and red, in that order."""


class Upright:
    """Reads the tags of a video's start. Later pictures get the size of the first, unless they have another shape."""

    def __init__(self, first: av.VideoFrame, stream: av.VideoStream) -> None:
        self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
        self._first_size = self._own_size(first)
        self._transpose, self._flip = _orientation(first)
        self._reformatter = VideoReformatter()
        transfer = stream.codec_context.color_trc
        self._tones = _tone_curve(transfer) if transfer in (PQ, HLG) else None

    @property
    def size(self) -> tuple[int, int]:
        """Of the first frame."""
        return self._first_size[::-1] if self._transpose else self._first_size

    def frame(self, t: float, picture: av.VideoFrame) -> Frame:
        size = self._own_size(picture)
        if abs(size[0] / size[1] * self._first_size[1] / self._first_size[0] - 1) < SAME_SHAPE:
            size = self._first_size
        planes = self._planes(picture, size) if self._tones is None else self._tone_mapped(picture, size, self._tones)
        if self._transpose:
            planes = [cv2.transpose(plane) for plane in planes]
        if self._flip is not None:
            planes = [cv2.flip(plane, self._flip) for plane in planes]
        return Frame(t, *planes)

    def _own_size(self, picture: av.VideoFrame) -> tuple[int, int]:
        width, height = picture.width * self._pixel_aspect, picture.height
        shrink = min(1.0, LONGEST_SIDE / max(width, height))
        return max(2, round(width * shrink) // 2 * 2), max(2, round(height * shrink) // 2 * 2)

    def _planes(self, picture: av.VideoFrame, size: tuple[int, int]) -> list[Picture]:
        width, height = size
        fits = (picture.width // 2 * 2, picture.height // 2 * 2) == size
        full_range = picture.color_range == FULL_RANGE
        matrix = _matrix_of(picture)
        if not fits or full_range or matrix != Colorspace.ITU601 or picture.format.name != "yuv420p":
            picture = self._reformatter.reformat(
                picture,
                width,
                height,
                "yuv420p",
                src_colorspace=matrix,
                dst_colorspace=Colorspace.ITU601,
                interpolation="AREA",
                src_color_range="JPEG" if full_range else None,
                dst_color_range="MPEG",
            )
        return [
            np.ndarray((height // step, width // step), np.uint8, memoryview(plane), strides=(plane.line_size, 1))
            for plane, step in zip(picture.planes, (1, 2, 2), strict=True)
        ]

    def _tone_mapped(self, picture: av.VideoFrame, size: tuple[int, int], tones: Array) -> list[Picture]:
        coded = self._reformatter.reformat(
            picture, *size, "bgr24", _matrix_of(picture), interpolation="AREA"
        ).to_ndarray()
        # The gamut is changed on gamma-coded bytes: exact for greys, near enough for suits, and far quicker.
        frame = Frame.of(0.0, cv2.transform(cv2.LUT(coded, tones), BT2020_TO_BT709))
        return [frame.luma, frame.u, frame.v]


def _matrix_of(picture: av.VideoFrame) -> int:
    """Video with no tag is taken for BT.601, as FFmpeg takes it."""
    return MATRICES.get(picture.colorspace, Colorspace.ITU601)


def _orientation(picture: av.VideoFrame) -> tuple[bool, int | None]:
    """Whether to transpose, and then OpenCV's flip code. The display matrix takes (x, y) to (ax + cy, bx + dy)."""
    matrix = picture.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, None
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    transpose = abs(b) > abs(a)
    across, down = (c, b) if transpose else (a, d)
    return transpose, {(True, True): -1, (True, False): 1, (False, True): 0}.get((across < 0, down < 0))


@cache
def _tone_curve(transfer: int) -> Array:
    """From HDR bytes to ordinary ones. The constants are those of ITU-R BT.2100, with diffuse white at 203 nits."""
    signal = np.linspace(0, 1, 256)
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    light = nits / 203
    excess = np.maximum(light - KNEE, 0)
    shown = np.minimum(light, KNEE) + (1 - KNEE) * excess / (excess + 1 - KNEE)
    curve: Array = np.round(255 * shown ** (1 / 2.4)).astype(np.uint8)
    return curve
