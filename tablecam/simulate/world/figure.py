"""A body with skin, hair, clothes, a watch and rings, ready to be posed."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from tablecam.art.library import Art
from tablecam.art.paint import blank
from tablecam.art.patterns import doodle
from tablecam.art.rng import Colour, Rng
from tablecam.art.surfaces import draw_surface
from tablecam.picture import Array, Picture
from tablecam.simulate.world.body import ARM_BONES, BONES, FINGER_NAMES, JOINTS, TRUNK_BONES, Body, draw_body, stored
from tablecam.simulate.world.geometry import cross, facing, length, pitched, transform, unit
from tablecam.simulate.world.mesh import VERTEX_PAINT, Mesh, joined, lofted, normals_of, oblong

SKIN_TONES = np.array(
    [(195, 212, 240), (162, 188, 228), (135, 168, 215), (100, 138, 190), (70, 102, 150), (48, 68, 105), (34, 44, 66)]
)
"""From the palest to the darkest, as blue, green and red."""
INFLUENCES = 3
"""The most bones that move one vertex."""
PRINT_SPAN = 40.0
"""Centimetres of cloth or skin in one picture of it."""


@dataclass(frozen=True, eq=False)
class Figure:
    body: Body
    mesh: Mesh
    bones: Array
    """For each vertex, the bones that move it."""
    weights: Array

    def skinned(self, bones: Array) -> tuple[Array, Array]:
        """The points and normals in a pose."""
        matrices = bones[:, :3].astype(np.float32).reshape(-1, 12).take(self.bones, axis=0)
        blend = np.einsum("vk,vkm->vm", self.weights, matrices).reshape(-1, 3, 4)
        points, normals = (np.einsum("vij,vj->vi", blend[..., :3], v) for v in (self.mesh.points, self.mesh.normals))
        return points + blend[..., 3], normals


@cache
def _rigging() -> tuple[Array, Array]:
    bones = np.argsort(stored()["weights"], axis=1)[:, -INFLUENCES:]
    weights = np.take_along_axis(stored()["weights"], bones, axis=1).astype(np.float32)
    return bones, weights / weights.sum(1, keepdims=True)


@cache
def _coarse_triangles() -> Array:
    """Vertices that are close together on one bone become one."""
    bone, points = _rigging()[0][:, -1], stored()["points"][len(JOINTS) :]
    cell = np.where(_share("hand", *FINGER_NAMES) > 0.5, 1.1, 3.5)
    keys = np.column_stack([np.round(points / cell[:, None]), bone])
    _, first, cluster = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    triangles = first[cluster.ravel()][stored()["triangles"]]
    return np.asarray(triangles[(triangles != np.roll(triangles, 1, 1)).all(1)])


def _share(*prefixes: str) -> Array:
    """How much each vertex belongs to the bones whose names start so."""
    return np.asarray(stored()["weights"][:, [bone.startswith(prefixes) for bone in BONES]].sum(1) / 255)


def _ramp(values: Array, low: float, high: float) -> Array:
    return np.asarray(np.clip((values - low) / (high - low), 0, 1))


def _mixed(colours: Array, other: Array | Colour, share: Array) -> Array:
    return np.asarray(colours + (np.asarray(other) - colours) * share[:, None])


class _Anatomy:
    """Where each vertex is on the body. The left side is folded onto the right."""

    def __init__(self, body: Body) -> None:
        self.body, self.left = body, body.points[:, 0] < 0
        fold = np.where(self.left[:, None], (-1, 1, 1), 1)
        self.points, self.normals = body.points * fold, body.normals * fold
        self.arm = _share(*ARM_BONES[1:]) > 0.5
        elbow, wrist, shoulder = (body.joints[name] for name in ("elbow", "wrist", "shoulder"))
        lower, upper = (self.points - wrist) @ unit(elbow - wrist), (self.points - elbow) @ unit(shoulder - elbow)
        self.up_arm = np.where(upper > 0, length(elbow - wrist) + upper, lower)
        """Centimetres from the wrist towards the shoulder."""


def draw_figure(seed: int, art: Art, child: bool | None = None) -> Figure:
    rng = Rng(seed)
    young = rng.chance(0.2)
    body = draw_body(rng, young if child is None else child)
    anatomy, paint = _Anatomy(body), np.zeros(len(body.points), VERTEX_PAINT)
    paint["colour"], paint["gloss"] = _skin(rng, anatomy), rng.uniform(0.08, 0.4)
    paint["limb"] = anatomy.arm * (1 + anatomy.left)
    across = (anatomy.points - body.joints["wrist"]) @ body.hand @ (1, 0, 0.6)
    trunk = body.points @ np.array([[1, 0], [0.5, 0.4], [0, -1]])
    paint["uv"] = np.where(anatomy.arm[:, None], np.column_stack([across, anatomy.up_arm]), trunk) / PRINT_SPAN + 0.4
    paint["uv"][:, 0] += 0.3 * anatomy.left * anatomy.arm
    points = _dress(rng, anatomy, paint) + _hair(rng, anatomy, paint)
    triangles = stored()["triangles"].astype(int)
    cloth = draw_surface(rng, art, 256, 256, rng.choice(["plain", "plain", "dark", "white", "stripes", "cloth", ""]))
    parts = [Mesh(points, normals_of(points, triangles), triangles, paint, cloth, _skin_grain(rng))]
    bones, weights = _rigging()
    for bone, trinket in _trinkets(rng, anatomy, paint):
        parts.append(trinket)
        trinket.paint["limb"] = 1 + (bone >= len(TRUNK_BONES) + len(ARM_BONES))
        bones = np.concatenate([bones, np.full((len(trinket.points), INFLUENCES), bone)])
        weights = np.concatenate([weights, np.full((len(trinket.points), INFLUENCES), 1 / INFLUENCES, np.float32)])
    mesh = joined(parts)
    mesh = replace(mesh, points=mesh.points.astype(np.float32), normals=mesh.normals.astype(np.float32))
    mesh = replace(mesh, coarse=_coarse_triangles())
    return Figure(body, mesh, bones, weights)


def _skin(rng: Rng, anatomy: _Anatomy) -> Array:
    body, darkness = anatomy.body, rng.random() ** 1.3 * (len(SKIN_TONES) - 1)
    tone = np.array([np.interp(darkness, range(len(SKIN_TONES)), channel) for channel in SKIN_TONES.T])
    tone *= np.exp(rng.arrays.normal(0, (0.045, 0.012, 0.02)))
    pale = 0.5 * tone + 0.5 * np.array([150, 165, 225])
    hand, back = _share("hand", *FINGER_NAMES), anatomy.normals @ body.hand[:, 2]
    colours = _mixed(np.tile(tone, (len(back), 1)), pale, _ramp(-back, 0, 0.6) * (0.3 + 0.7 * hand) * anatomy.arm)
    knuckles = np.array([body.joints[f"{finger}{k}"] for finger in FINGER_NAMES for k in (1, 2, 3, 4)][1:])
    nearest = ((anatomy.points[:, None] - knuckles) ** 2).sum(-1).min(1)
    flush = np.array([0.76, 0.76, 0.95 - 0.03 * darkness])
    colours = _mixed(colours, colours * flush, np.exp(-nearest / 1.6) * rng.uniform(0.2, 1.2))
    colours = _mixed(colours, colours * flush, _ramp(-anatomy.up_arm, -4, 10) * anatomy.arm * rng.uniform(0, 0.5))
    nails = rng.colour(value=(0.1, 0.95)) if rng.chance(0.15) else 0.6 * pale + 0.4 * np.array([200, 195, 235])
    colours = _mixed(colours, nails, stored()["nails"] / 255)
    if rng.chance(0.02):
        colours[anatomy.arm & (anatomy.up_arm < 3)] = rng.colour(saturation=(0, 0.7))  # gloves
    return np.asarray(colours.clip(0, 255))


def _skin_grain(rng: Rng) -> Picture:
    """Blotches, veins, hairs, freckles, and now and then a tattoo."""
    side = 384
    veins = np.exp(-12 * np.abs(rng.clouds(side, side, 22, 6))) * rng.uniform(0, 10)
    shade = rng.clouds(side, side, 160, 220) * rng.uniform(0.5, 4) + rng.clouds(side, side, 14, 10) * 3
    blush = rng.clouds(side, side, 30, 30) * rng.uniform(0.5, 3)
    grain = cv2.convertScaleAbs(cv2.merge([shade - blush - veins / 3, shade - blush - veins / 2, shade - veins]) + 128)
    forearm, marks = grain[round(0.42 * side) :], blank(side, side - round(0.42 * side), (128, 128, 128))
    if rng.chance(0.4):
        for x, y in rng.arrays.integers(side, size=(rng.randint(100, 2500), 2)).tolist():
            cv2.line(marks, (x, y), (x + rng.randint(0, 7), y + rng.randint(-3, 1)), (100, 104, 110))
    if rng.chance(0.08):
        doodle(rng, marks, [(55, 48, 40), rng.colour(value=(0.2, 0.5))], rng.randint(20, 200), 16, 2)
    forearm[:] = cv2.multiply(forearm, marks, scale=1 / 128)
    return np.asarray(grain)


def _dress(rng: Rng, anatomy: _Anatomy, paint: Array) -> Array:
    """Paint a top and trousers. Returns the points, let out to the cloth."""
    body, up_arm = anatomy.body, anatomy.up_arm
    forearm = body.between("wrist", "elbow")
    cuff = rng.choice([rng.uniform(-3, 4), rng.uniform(0, 4), rng.uniform(6, forearm), *[forearm + 12] * 3])
    neck = body.joints["neck"]
    below_collar = np.linalg.norm((body.points - neck - (0, 2, 2)) * (1, 0.8, 1), axis=1) - rng.uniform(8, 11)
    below_collar = np.minimum(below_collar, neck[2] + 1 - body.points[:, 2])
    above_belt = body.points[:, 2] - 6
    paint["printed"] = np.where(anatomy.arm, up_arm - cuff, np.minimum(below_collar, above_belt))
    trousers = ~anatomy.arm & (above_belt < 3)
    paint["colour"][trousers] = rng.colour(rng.choice([(0.56, 0.64), (0, 1)]), (0, 0.6), (0.08, 0.6))
    paint["gloss"][(paint["printed"] > 0) | trousers] = 0
    slack = rng.uniform(0.2, 1.6) * (0.4 + 0.6 * _ramp(paint["printed"], 0, 9))
    waves = rng.arrays.normal(0, 0.55, (3, 4))
    folds = np.sin(body.points @ waves + 2 * np.sin(body.points @ waves[:, ::-1] / 2)).mean(1)
    let_out = (paint["printed"] > -0.8) * (0.15 + slack * (1 + rng.uniform(0.3, 1.3) * folds))
    return np.asarray(body.points + body.normals * let_out[:, None])


def _hair(rng: Rng, anatomy: _Anatomy, paint: Array) -> Array:
    """Paint it. Returns how far it stands out from the scalp."""
    body = anatomy.body
    _, forward, up = (body.points - body.joints["head"]).T
    hair = _ramp(up - 0.75 * forward + rng.uniform(-1.5, 2), 0, 1.5) * (_share("head") > 0.5) * rng.chance(0.93)
    colour = rng.colour((0.04, 0.12), (0, 0.7), (0.03, rng.choice([0.15, 0.4, 0.85])))
    strands = rng.arrays.uniform(0.7, 1.2, (len(hair), 1))
    paint["colour"] = _mixed(paint["colour"], colour * strands, hair)
    outward = unit(body.points - body.joints["head"] - (0, 1, 2))
    return np.asarray(outward * hair[:, None] * rng.uniform(0.3, 2.5) * strands**0.3)


def _trinkets(rng: Rng, anatomy: _Anatomy, paint: Array) -> list[tuple[int, Mesh]]:
    """Watches, bracelets and rings, each with the bone that carries it."""
    joints, found = anatomy.body.joints, []
    for side in "rl":
        bands = [
            (f"{finger}1", f"{finger}1", f"{finger}2", 0.6, 0.25) for finger in FINGER_NAMES[1:] if rng.chance(0.08)
        ]
        if rng.chance(0.28) and paint["printed"][anatomy.arm & (anatomy.up_arm < 6)].max() < 0:
            bands.append(("forearm3", "wrist", "elbow", rng.uniform(0.08, 0.16), rng.choice([0.3, 0.9, 1.1])))
        for bone, start, end, part, half in bands:
            metal = rng.choice([(70.0, 175.0, 220.0), (200.0, 200.0, 200.0)])
            colour = metal if bone != "forearm3" or rng.chance(0.3) else rng.colour(value=(0.05, 0.8))
            axis = joints[end] - joints[start]
            frame = facing(axis, cross(axis, anatomy.body.hand[:, 2])) @ pitched(-np.pi / 2)
            middle = joints[start] + part * axis
            band = _band(rng, (anatomy.points[_share(bone) > 0.3] - middle) @ frame, half, colour)
            band = band.placed(transform(frame, middle))
            if side == "l":
                band = replace(band.placed(np.diag([-1, 1, 1, 1])), triangles=band.triangles[:, ::-1])
            found.append((BONES.index(f"{bone}_{side}"), band))
    return found


def _band(rng: Rng, skin: Array, half: float, colour: Colour) -> Mesh:
    """It fits round the points of `skin` that are nearest to z = 0. A wide one has a watch's face, towards -y."""
    near = skin[np.argsort(abs(skin[:, 2]))[:32], :2]
    middle, radii = (near.max(0) + near.min(0)) / 2, np.ptp(near, axis=0) / 2 * 1.06 + 0.12
    circle = oblong(2, 2, 0.999)
    band = lofted(circle * radii, [(0.85, -half), (1, -half), (1, half), (0.85, half)], colour, 0.8)
    if half > 0.5:
        dial = oblong(3.6, 3.6, rng.choice([0.8, 1.79]))
        case = lofted(dial, [(1, -0.6), (1, 0.7), (0.85, 0.75), (0.8, 0.75), (0, 0.75)], colour, 1)
        case.paint["colour"][-2 * len(dial) :] = rng.choice([(12, 12, 12), (230, 230, 230)])
        band = joined([band, case.placed(transform(pitched(np.pi / 2), np.array([0, -radii[1], 0])))])
    return band.placed(transform(np.eye(3), np.append(middle, 0)))
