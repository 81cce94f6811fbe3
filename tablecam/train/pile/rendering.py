"""Renders scripts to films, on the processor or on a CUDA GPU. The two differ only in how the jobs are dealt out."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from numba import cuda

from tablecam.picture import Array
from tablecam.train.pile.buffers import SCRATCH
from tablecam.train.pile.dtypes import FILM_DTYPE, FRAMES, SCRIPT_DTYPE
from tablecam.train.pile.posing import POSE_JOBS, pose
from tablecam.train.pile.postprocess import develop, measure
from tablecam.train.pile.rays import CULLINGS, cull
from tablecam.train.pile.textures import Textures
from tablecam.train.pile.tracer import trace
from tablecam.train.pile.vectors import Struct, portable
from tablecam.vision.pile import AROUND, CROP_SIDE

POSE, CULL, TRACE, DEVELOP, MEASURE = range(5)
JOBS = {POSE: POSE_JOBS, CULL: CULLINGS, TRACE: CROP_SIDE * CROP_SIDE, DEVELOP: CROP_SIDE * CROP_SIDE, MEASURE: 1}
"""The steps in order, each with its jobs in one frame. The jobs of a step do not depend on each other."""
THREADS = 128
_PIXEL_PLACES = np.dstack([AROUND.real, AROUND.imag]).astype(np.float32)


@cache
def _worker(step: int) -> Callable[..., None]:
    """Does one job of a step. `step` is a constant to the compiler, so each kernel has only its own step's code."""

    def work(
        script: Struct,
        scratches: Array,
        film: Struct,
        prints: Array,
        tables: Array,
        around: Array,
        frame: int,
        job: int,
    ) -> None:
        if step == POSE:
            pose(script, scratches[frame], frame, job)
        elif step == CULL:
            cull(script, scratches[frame], around, frame, job)
        elif step == TRACE:
            trace(script, scratches[frame], (prints, tables), around, frame, job)
        elif step == DEVELOP:
            develop(script, scratches, around, film, frame, job)
        else:
            measure(script, scratches[frame], film, frame)

    return portable(work)


@cache
def _loop(step: int) -> Any:
    work, jobs = _worker(step), JOBS[step]

    def loop(script: Struct, scratches: Array, film: Struct, prints: Array, tables: Array, around: Array) -> None:
        for frame in range(len(scratches)):
            for job in range(jobs):
                work(script, scratches, film, prints, tables, around, frame, job)

    return numba.njit(loop, fastmath=True, nogil=True, forceinline=True, _nrt=False)


@cache
def kernel(step: int) -> Any:
    work, jobs = _worker(step), JOBS[step]

    def thread(scripts: Array, scratches: Array, films: Array, prints: Array, tables: Array, around: Array) -> None:
        job, frame, number = cuda.grid(3)
        if job < jobs:
            work(scripts[number], scratches[number], films[number], prints, tables, around, frame, job)

    return cuda.jit(thread, fastmath=True)


def render(scripts: Array, textures: Textures, frames: int = FRAMES) -> Array:
    """Records of `FILM_DTYPE`, of which only the first `frames` are drawn. The first call takes a while to compile."""
    films, scratches = np.zeros(len(scripts), FILM_DTYPE), np.empty(frames, SCRATCH)
    for script, film in zip(scripts, films, strict=True):
        for step in JOBS:
            _loop(step)(script, scratches, film, textures.prints, textures.tables, _PIXEL_PLACES)
    return films


class CudaRenderer:
    """Renders `count` scripts at a time. All its memory is taken once, as none may be freed during a CUDA capture."""

    def __init__(self, textures: Textures, count: int, frames: int = FRAMES) -> None:
        self._constants = [cuda.to_device(array) for array in (textures.prints, textures.tables, _PIXEL_PLACES)]
        self._scripts = cuda.device_array(count, SCRIPT_DTYPE)
        self._scratches = cuda.device_array((count, frames), SCRATCH)
        self._bytes = cuda.to_device(np.zeros(count * FILM_DTYPE.itemsize, np.uint8))

    def render(self, scripts: Array) -> Any:
        """The films' bytes as one device array, which the next call overwrites."""
        cuda.synchronize()  # another stream may still be reading the last films
        self._scripts.copy_to_device(scripts)
        count, frames = self._scratches.shape
        for step, jobs in JOBS.items():
            blocks = -(-jobs // THREADS), frames, count
            kernel(step)[blocks, (THREADS, 1, 1)](
                self._scripts, self._scratches, self._bytes.view(FILM_DTYPE), *self._constants
            )
        cuda.synchronize()
        return self._bytes
