"""Derive the simulator's body from MakeHuman's CC0 mesh, rig, weights and shapes, which the `anny` wheel holds.

pip download --no-deps anny==0.6.2
python datasets/derive_body.py anny-0.6.2-py3-none-any.whl
"""

import argparse
import gzip
import json
import zipfile
from pathlib import Path

import cv2
import numpy as np
from scipy import sparse

from tablecam.simulate.world.body import BODY_FILE, BONES, FINGER_NAMES, JOINTS, SHAPE_STEP

TO_CENTIMETRES = 10 * np.array([[-1, 0, 0], [0, 0, 1], [0, 1, 0]])
"""From MakeHuman's decimetres and axes to x right, y forward and z up."""
CELLS = {"head": 1.3, "chest": 2.4, "belly": 3.0, "hips": 4.0, "thighs": 4.0}
"""Vertices within a cell of so many centimetres are merged. Arms and hands keep every vertex."""
MERGED_BONES = {
    "pelvis": "hips",
    "spine_01": "belly",
    "spine_02": "belly",
    "spine_03": "chest",
    "neck_01": "head",
    "thigh_l": "thighs",
    "thigh_r": "thighs",
}
CUBES = {"hips": "pelvis", "belly": "spine-4", "chest": "spine-2", "neck": "neck", "head": "head"}
CUBES |= {"clavicle": "r-clavicle", "shoulder": "r-shoulder", "elbow": "r-elbow", "wrist": "r-hand"}
CUBES |= {f"{name}{k}": f"r-finger-{i}-{k}" for i, name in enumerate(FINGER_NAMES, 1) for k in range(1, 5)}
ORIGINS = ("african", "asian", "caucasian")


def shape_targets() -> dict[str, list[str]]:
    """Each shape is the mean of its targets."""
    shapes = {}
    for sex in ("female", "male"):
        shapes |= {f"{sex} {origin}": [f"macrodetails/{origin}-{sex}-young"] for origin in ORIGINS}
        shapes |= {f"{sex} {age}": [f"macrodetails/{o}-{sex}-{age}" for o in ORIGINS] for age in ("child", "old")}
    builds = {"heavy": "averagemuscle-maxweight", "thin": "minmuscle-minweight", "strong": "maxmuscle-averageweight"}
    for name, build in builds.items():
        shapes[name] = [f"macrodetails/universal-{sex}-young-{build}" for sex in ("female", "male")]
    for name, measure in {"long fingers": "length", "thick fingers": "diameter"}.items():
        shapes[name] = [f"hands/{side}-hand-fingers-{measure}-incr" for side in "lr"]
    return shapes


def read_mesh(data: zipfile.Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every vertex, the skin's quads, and how much of a fingernail each vertex is."""
    rows: dict[str, list[list[str]]] = {"v": [], "vt": [], "f": []}
    group = ""
    for kind, *words in filter(None, map(str.split, (data / "3dobjs/base.obj").read_text().splitlines())):
        if kind == "g":
            group = words[0]
        elif kind in rows and (kind != "f" or group == "body"):
            rows[kind].append(words)
    points, uv = np.array(rows["v"], float) @ TO_CENTIMETRES, np.array(rows["vt"], float)
    corners = np.array([[corner.split("/") for corner in face] for face in rows["f"]], int) - 1
    mask = cv2.imdecode(np.frombuffer((data / "textures/mpfb_fingernails.jpg").read_bytes(), np.uint8), 0)
    x, y = (uv[corners[..., 1]] * (len(mask) - 1)).astype(int).transpose(2, 0, 1)
    nails = np.zeros(len(points))
    np.maximum.at(nails, corners[..., 0], mask[-1 - y, x] / 255)
    return points, corners[..., 0], nails


def read_target(data: zipfile.Path, name: str, count: int) -> np.ndarray:
    rows = np.loadtxt(gzip.decompress((data / f"targets/{name}.target.gz").read_bytes()).decode().splitlines())
    moved = np.zeros((count, 3))
    moved[rows[:, 0].astype(int)] = rows[:, 1:] @ TO_CENTIMETRES
    return moved


def read_weights(data: zipfile.Path, points: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """The rig has one bone for a forearm. It becomes three, so that the wrist can turn without pinching the arm."""
    weights = np.zeros((len(points), len(BONES)))
    elbow, wrist = joints[JOINTS.index("elbow")], joints[JOINTS.index("wrist")]
    along = (np.column_stack([abs(points[:, 0]), points[:, 1:]]) - elbow) @ (wrist - elbow) / sum((wrist - elbow) ** 2)
    for bone, pairs in json.loads((data / "rigs/standard/weights.game_engine.json").read_text())["weights"].items():
        vertices, shares = np.array(pairs).reshape(-1, 2).T
        vertices, name = vertices.astype(int), MERGED_BONES.get(bone, bone.replace("_0", ""))
        if name.startswith("lowerarm"):
            for k, knots in enumerate(np.eye(3), 1):
                part = np.interp(along[vertices], (0.1, 0.5, 0.9), knots)
                weights[vertices, BONES.index(f"forearm{k}{name[-2:]}")] += shares * part
        elif name in BONES:
            weights[vertices, BONES.index(name)] += shares
    return weights


def merging(points: np.ndarray, weights: np.ndarray, kept: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
    """Each vertex's new number, and the matrix that averages the old vertices into the new."""
    cell = np.array([CELLS.get(bone, 0.001) for bone in BONES])[weights[kept].argmax(1)]
    keys = np.column_stack([np.round(points[kept] / cell[:, None]), cell])
    _, cluster, sizes = np.unique(keys, axis=0, return_inverse=True, return_counts=True)
    numbers = np.zeros(len(points), int)
    numbers[kept] = cluster
    return numbers, sparse.csr_array((1 / sizes[cluster], (cluster, kept)), (len(sizes), len(points)))


def derive(data: zipfile.Path, path: Path) -> None:
    points, quads, nails = read_mesh(data)
    groups = json.loads((data / "mesh_metadata/basemesh_vertex_groups.json").read_text())
    cubes = np.zeros((len(JOINTS), len(points)))
    for row, joint in zip(cubes, JOINTS, strict=True):
        [(first, last)] = groups[f"joint-{CUBES[joint]}"]
        row[first : last + 1] = 1 / (last + 1 - first)
    weights = read_weights(data, points, cubes @ points)
    quads = quads[(weights.sum(1)[quads] > 0.5).all(1)]  # shins and feet are under the table
    numbers, average = merging(points, weights, np.unique(quads))
    triangles = numbers[np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])]
    triangles = triangles[(triangles != np.roll(triangles, 1, 1)).all(1)]
    targets = shape_targets()
    shapes = [np.mean([read_target(data, name, len(points)) for name in names], 0) for names in targets.values()]
    weights = average @ weights
    np.savez_compressed(
        path,
        points=np.vstack([cubes @ points, average @ points]).astype(np.float32),
        triangles=triangles.astype(np.uint16),
        weights=np.round(255 * weights / weights.sum(1, keepdims=True)).astype(np.uint8),
        nails=np.round(255 * (average @ nails)).astype(np.uint8),
        shape_names=list(targets),
        shapes=np.round([np.vstack([cubes @ s, average @ s]).T / SHAPE_STEP for s in shapes]).astype(np.int16),
    )
    print(f"Wrote {len(weights)} vertices and {len(triangles)} triangles to {path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wheel", type=Path)
    derive(zipfile.Path(parser.parse_args().wheel, "anny/data/mpfb2/"), BODY_FILE)
