"""Draws a scene: shadows first, then people, things, the room and the cards, and last what the lens does."""

import math
import weakref
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from tablecam.picture import Array, Picture
from tablecam.simulate.render import owners
from tablecam.simulate.render.context import GLContext, assign, read
from tablecam.simulate.render.shadows import TALLEST, softened
from tablecam.simulate.world.cards import BACK_CODE, LENGTH, PlacedCard, width_of
from tablecam.simulate.world.geometry import length, unit, vector
from tablecam.simulate.world.lighting import MOST_LAMPS
from tablecam.simulate.world.mesh import VERTEX_PAINT, Mesh
from tablecam.simulate.world.scene import MOTION_STEP, Scene3D

if TYPE_CHECKING:
    import moderngl

SHADOW_MAP = 320
FRINGE = 0.32
"""Centimetres beyond a card's edge in which its own shadow is drawn."""
LEVEL = 0.004
"""Centimetres between the heights by which lying cards are ordered."""
CORNER = 0.3
"""Centimetres inside its edges from which a card is sure to be opaque."""
LONGEST_BLUR = 0.09
"""As a part of the picture's longer side."""
BLUR_TILE = 12
"""Pixels along a side of the tiles in which motion is looked for. Only those with some are blurred."""
SKIN_WRAP = (0.15, 0.22, 0.42)
"""How far blue, green and red light reach round into the shade, as they scatter under the skin."""
SKY = vector(0, 0, 1e4)
PRINT_UNIT, GRAIN_UNIT, SHADE_UNIT, BLOCKERS_UNIT = range(4)
"""Texture units."""


@dataclass(frozen=True, eq=False)
class Rendering:
    picture: Picture
    owner: Picture
    """What each pixel shows in the middle of the exposure, by the numbers in `owners`."""


class _Model:
    """A mesh's buffers."""

    def __init__(self, device: GLContext, mesh: Mesh) -> None:
        self._gl = device.gl
        self.vertices = device.buffer(np.hstack([mesh.points, mesh.normals, mesh.points]))
        self._paint, self._triangles = device.buffer(mesh.paint, VERTEX_PAINT), device.buffer(mesh.triangles, np.int32)
        self._coarse = self._triangles if mesh.coarse is None else device.buffer(mesh.coarse, np.int32)
        self._arrays: dict[int, moderngl.VertexArray] = {}

    def draw(self, program: "moderngl.Program") -> None:
        if program.glo not in self._arrays:
            content: list[Any] = [(self.vertices, "3f 24x", "point")]
            triangles = self._triangles if "normal" in program else self._coarse
            if "normal" in program:
                content = [
                    (self.vertices, "3f 3f 3f", "point", "normal", "before"),
                    (self._paint, "2f 3f 1f 1f 1f", "uv", "colour", "printed", "gloss", "limb"),
                ]
            self._arrays[program.glo] = self._gl.vertex_array(program, content, triangles)
        self._arrays[program.glo].render()


class _Canvas:
    """What is drawn into, for one size of picture."""

    def __init__(self, device: GLContext, size: tuple[int, int], supersample: float) -> None:
        gl, (width, height) = device.gl, size
        self.size, large = size, (round(width * supersample), round(height * supersample))
        self.picture, self.labels = device.target(large, True), device.target(large, False)
        self.sweep = device.target((width // BLUR_TILE, height // BLUR_TILE), False)
        depth = gl.depth_renderbuffer(large)
        self.scene, self.depth = gl.framebuffer([self.picture, self.labels], depth), gl.framebuffer([], depth)
        self.tiles, self.result = gl.framebuffer([self.sweep]), gl.framebuffer([device.target(size, False)])


class Renderer:
    """Make one in each process, after any fork. It draws `supersample` times as many rows and columns as it gives."""

    def __init__(self, supersample: float) -> None:
        device = self._device = GLContext()
        self._gl, self._supersample = device.gl, supersample
        self._models: weakref.WeakKeyDictionary[Mesh, _Model] = weakref.WeakKeyDictionary()
        self._canvas: _Canvas | None = None
        self._highest, lowest, self._shade = (device.target((SHADOW_MAP, SHADOW_MAP), True) for _ in range(3))
        self._blockers = self._gl.framebuffer([self._highest, lowest])
        self._grid = device.buffer(_grid(4, 6))
        self._arrays: dict[int, moderngl.VertexArray] = {}

    def draw(self, scene: Scene3D) -> Rendering:
        with self._gl:
            self._gl.gc()
            size = scene.now.viewpoint.size
            if not self._canvas or self._canvas.size != size:
                self._canvas = _Canvas(self._device, size, self._supersample)
            self._pose(scene)
            self._shadows(scene)
            self._canvas.scene.use()
            self._canvas.scene.depth_mask = True
            self._canvas.scene.clear(0, 128 / 255, 128 / 255, 1)
            shared = _uniforms(scene)
            self._card_depths(scene, shared, self._canvas)
            self._solids(scene, shared)
            self._cards(scene, shared, self._canvas)
            pixels = self._lens(scene, self._canvas)
        return Rendering(cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR), cv2.extractChannel(pixels, 3))

    def _model(self, mesh: Mesh) -> _Model:
        if mesh not in self._models:
            self._models[mesh] = _Model(self._device, mesh)
        return self._models[mesh]

    def _array(self, program: "moderngl.Program") -> "moderngl.VertexArray":
        """Of a card's grid or, for a program with no such input, of the whole screen."""
        if program.glo not in self._arrays:
            content = [(self._grid, "2f", "grid")] if "grid" in program else []
            self._arrays[program.glo] = self._gl.vertex_array(program, content)
        return self._arrays[program.glo]

    def _pose(self, scene: Scene3D) -> None:
        for figure, now, before in zip(scene.setting.figures, scene.now.skeletons, scene.before.skeletons, strict=True):
            points, normals = figure.skinned(now.bones)
            earlier = points if before is now else figure.skinned(before.bones)[0]
            self._model(figure.mesh).vertices.write(np.hstack([points, normals, earlier]))

    def _shadows(self, scene: Scene3D) -> None:
        gl, setting, area = self._gl, scene.setting, _shadow_area(scene)
        solid = self._device.program("blocker.vert", "blocker.frag", TALLEST=TALLEST)
        card = self._device.program("bend.glsl blocker.vert", "blocker.frag", TALLEST=TALLEST, CARD=1)
        self._blockers.use()
        self._blockers.clear()
        self._device.blend(keep_greatest=True)
        gl.enable_only(gl.BLEND)
        lamps = setting.lighting.lamps
        for channel, lamp in [*enumerate(lamp.position for lamp in lamps), (3, SKY)]:
            for program in (solid, card):
                assign(program, lamp=lamp, shadow_area=area, channel=np.eye(4)[channel])
            for placed in scene.now.cards:
                if not placed.lying:
                    assign(card, pose=placed.pose, shape=_shape(placed))
                    self._array(card).render()
            for mesh in [figure.mesh for figure in setting.figures] + [thing.mesh for thing in setting.things]:
                self._model(mesh).draw(solid)
        self._shade.write(softened(read(self._blockers, 1), [lamp.size for lamp in lamps], 1 / area[2] / SHADOW_MAP))
        self._shade.use(SHADE_UNIT)
        self._highest.use(BLOCKERS_UNIT)

    def _program(self, scene: Scene3D, name: str, **kind: int) -> "moderngl.Program":
        defines = {"LAMPS": len(scene.setting.lighting.lamps), "TALLEST": TALLEST, "FRINGE": FRINGE, **kind}
        vertex = f"view.glsl {'bend' if name == 'card' else 'shade'}.glsl {name}.vert"
        return self._device.program(vertex, f"shade.glsl light.glsl {name}.frag", **defines)

    def _card_depths(self, scene: Scene3D, shared: dict[str, Any], canvas: _Canvas) -> None:
        """Marks where each lying card is, so that no time goes on shading what is beneath it."""
        program = self._device.program("view.glsl bend.glsl card.vert", "depth.frag", LYING=1)
        assign(program, **shared, margin=-CORNER)
        self._gl.enable_only(self._gl.DEPTH_TEST)
        canvas.depth.use()
        for number, card in reversed(list(enumerate(scene.now.cards))):
            if card.lying:
                assign(program, pose=card.pose, pose_before=scene.before.cards[number].pose, shape=_shape(card))
                assign(program, level=_level(scene, number - 0.5))
                self._array(program).render()
        canvas.scene.use()

    def _solids(self, scene: Scene3D, shared: dict[str, Any]) -> None:
        gl, setting = self._gl, scene.setting
        gl.enable_only(gl.DEPTH_TEST | gl.CULL_FACE)
        gl.front_face = "cw"  # the picture is drawn with its top row first
        rough, fine, level = (self._program(scene, "solid", **kind) for kind in ({}, {"FINE": 1}, {"TABLE": 1}))
        for program in (rough, fine, level):
            assign(
                program, **shared, print=PRINT_UNIT, grain=GRAIN_UNIT, wrap=SKIN_WRAP if program is fine else (0, 0, 0)
            )
        for number, figure in enumerate(setting.figures):
            self._solid(fine, figure.mesh, owners.FIRST_PERSON + owners.LIMBS * number)
        for number, thing in enumerate(setting.things):
            self._solid(rough, thing.mesh, owners.FIRST_THING + number)
        self._solid(level, setting.table, owners.ROOM)
        assign(level, shadow_area=(1e4, 1e4, 1))
        for mesh in setting.finish.surroundings:
            self._solid(level, mesh, owners.ROOM)

    def _solid(self, program: "moderngl.Program", mesh: Mesh, owner: int) -> None:
        self._device.texture(mesh.print).use(PRINT_UNIT)
        self._device.texture(mesh.grain).use(GRAIN_UNIT)
        assign(program, owner=owner, grain_repeats=mesh.grain_repeats)
        self._model(mesh).draw(program)

    def _cards(self, scene: Scene3D, shared: dict[str, Any], canvas: _Canvas) -> None:
        """Lying cards are painted over each other in order, each with the shadow of its edge."""
        gl, setting, eye = self._gl, scene.setting, scene.now.viewpoint.position
        gl.enable_only(gl.DEPTH_TEST | gl.BLEND)
        self._device.blend(keep_greatest=False)
        held, lying = self._program(scene, "card"), self._program(scene, "card", LYING=1)
        for program in (held, lying):
            assign(program, **shared, face=PRINT_UNIT, back=GRAIN_UNIT, margin=FRINGE, gloss=setting.card_gloss)
        fall, depths = -0.08 * unit(setting.lighting.lamps[0].position), _contact_depths(scene.now.cards)
        for number, (card, before) in enumerate(zip(scene.now.cards, scene.before.cards, strict=True)):
            program, canvas.scene.depth_mask = lying if card.lying else held, not card.lying
            away = card.pose[:3, 2] @ unit(eye - card.pose[:3, 3]) < (0 if card.lying else -0.5)
            self._device.texture(card.deck[BACK_CODE if away else card.code], False).use(PRINT_UNIT)
            self._device.texture(card.deck[BACK_CODE], False).use(GRAIN_UNIT)
            contact = *(fall @ card.pose[:3, :2]), setting.card_shadow * depths[number]
            assign(program, pose=card.pose, pose_before=before.pose, shape=_shape(card))
            assign(program, owner=owners.FIRST_CARD + number, contact=contact, level=_level(scene, number))
            self._array(program).render()

    def _lens(self, scene: Scene3D, canvas: _Canvas) -> Picture:
        self._gl.enable_only(self._gl.NOTHING)
        longest = LONGEST_BLUR * max(canvas.size) / np.array(canvas.size)
        for unit_number, texture in enumerate((canvas.picture, canvas.labels, canvas.sweep)):
            texture.use(unit_number)
        for vertex, fragment, framebuffer, vertices in (
            ("screen.vert", "sweep.frag", canvas.tiles, 3),
            ("screen.vert", "barrel.glsl lens.frag", canvas.result, 3),
            ("barrel.glsl blur.vert", "barrel.glsl blur.frag", canvas.result, 6 * math.prod(canvas.sweep.size)),
        ):
            program = self._device.program(vertex, fragment)
            assign(program, picture=0, labels=1, sweep=2, longest=longest, size=canvas.size)
            assign(program, barrel=scene.now.viewpoint.barrel)
            framebuffer.use()
            self._array(program).render(vertices=vertices)
        return read(canvas.result)


@cache
def shared_renderer(supersample: float) -> Renderer:
    """The one with which this process films."""
    return Renderer(supersample)


def _grid(columns: int, rows: int) -> Array:
    cells = np.array([(x, y) for x in range(columns) for y in range(rows)])
    corners = cells[:, None] + np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
    return np.asarray(2 * corners / (columns, rows) - 1)


def _shape(card: PlacedCard) -> tuple[float, ...]:
    return width_of(card.deck) / 2, LENGTH / 2, *card.bow


def _level(scene: Scene3D, number: float) -> Array:
    """A lying card hides and is hidden as if it lay flat, however it is bowed, at a height that keeps its order."""
    return scene.now.viewpoint.depth_of_plane(0.06 + number * LEVEL)


def _contact_depths(cards: tuple[PlacedCard, ...]) -> Array:
    """Cards that lie almost in line share one shadow, or the side of a neat pile would be black."""
    if not cards:
        return np.empty(0)
    poses = np.array([card.pose for card in cards])
    apart = np.linalg.norm(poses[:, None, :2, 3] - poses[:, :2, 3], axis=2)
    apart += 0.4 * LENGTH * abs(poses[:, :3, 0] @ poses[:, :3, 1].T)
    return np.asarray(1 / np.exp(-apart / FRINGE).sum(1))


def _shadow_area(scene: Scene3D) -> tuple[float, float, float]:
    """The part of the table in which shadows are drawn: its middle, and one over its width."""
    view = scene.now.viewpoint
    seen = view.distance * max(view.size) / view.focal * (1.25 + view.tilt**2)
    return round(view.target[0] / 8) * 8, round(view.target[1] / 8) * 8, 1 / min(150, 10 * round(seen / 10) + 10)


def _uniforms(scene: Scene3D) -> dict[str, Any]:
    view, lighting = scene.now.viewpoint, scene.setting.lighting
    lamps = (lighting.lamps * MOST_LAMPS)[:MOST_LAMPS]
    on_table = lighting.ambient + sum(lamp.colour * unit(lamp.position)[2] for lamp in lighting.lamps)
    return {
        "view": view.matrix,
        "view_before": scene.before.viewpoint.matrix,
        "level": view.depth_of_plane(0),
        "readout": view.readout / MOTION_STEP,
        "motion_scale": np.array(view.size) / 2 * view.exposure / MOTION_STEP / (LONGEST_BLUR * max(view.size)),
        "eye": view.position,
        "lamp_position": np.array([lamp.position for lamp in lamps]),
        "lamp_colour": np.array([lamp.colour * length(lamp.position) ** 2 for lamp in lamps]),
        "lamp_size": np.array([lamp.size for lamp in lamps]),
        "ambient": lighting.ambient,
        "bounce": on_table * (0.04 + 0.6 * (np.array(scene.setting.finish.colour) / 255) ** 2),
        "shadow_area": _shadow_area(scene),
        "shade": SHADE_UNIT,
        "blockers": BLOCKERS_UNIT,
    }
