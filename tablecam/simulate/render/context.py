"""An OpenGL context with no screen, and the shaders, textures and buffers that live in it."""

import sys
import weakref
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tablecam.picture import Array, Picture
from tablecam.words.errors import BadInputError

if TYPE_CHECKING:
    import moderngl

SHADERS = Path(__file__).with_name("shaders")


class NoOpenGLError(BadInputError):
    """This computer cannot render."""


class GLContext:
    def __init__(self) -> None:
        try:
            import moderngl
        except ImportError as error:
            raise NoOpenGLError('Filming needs the simulate extra. Run: pip install ".[simulate]"') from error
        backend: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
        try:
            self.gl = moderngl.create_context(330, standalone=True, **backend)
        except Exception as error:  # it raises nothing more exact
            raise NoOpenGLError(
                f"Filming needs OpenGL 3.3, which did not start ({error}). "
                "On Debian or Ubuntu, install libegl1, libgl1 and libgl1-mesa-dri."
            ) from error
        self.gl.gc_mode = "context_gc"
        self._programs: dict[str, moderngl.Program] = {}
        self._textures: dict[int, moderngl.Texture] = {}

    def blend(self, keep_greatest: bool) -> None:
        """Or else paint over what is there, by opacity."""
        gl: Any = self.gl  # its stubs have the wrong type for an equation
        gl.blend_func = (gl.ONE, gl.ONE) if keep_greatest else (gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)
        gl.blend_equation = gl.MAX if keep_greatest else gl.FUNC_ADD

    def program(self, vertex: str, fragment: str, **defines: float) -> "moderngl.Program":
        """Each shader is the names of its files, separated by spaces."""
        head = "#version 330\n" + "".join(f"#define {name} {value}\n" for name, value in defines.items())
        if (key := head + vertex + fragment) not in self._programs:
            self._programs[key] = self.gl.program(head + _source(vertex), head + _source(fragment))
        return self._programs[key]

    def texture(self, picture: Picture, tiled: bool = True) -> "moderngl.Texture":
        """It is kept for as long as the picture is, which must not change."""
        if id(picture) not in self._textures:
            texture = self.gl.texture(picture.shape[1::-1], picture.shape[2], np.ascontiguousarray(picture))
            texture.build_mipmaps()
            texture.filter = self.gl.LINEAR_MIPMAP_NEAREST, self.gl.LINEAR
            texture.repeat_x = texture.repeat_y = tiled
            self._textures[id(picture)] = texture
            weakref.finalize(picture, self._textures.pop, id(picture))
        return self._textures[id(picture)]

    def target(self, size: tuple[int, int], smooth: bool) -> "moderngl.Texture":
        texture = self.gl.texture(size, 4)
        texture.filter = (self.gl.LINEAR, self.gl.LINEAR) if smooth else (self.gl.NEAREST, self.gl.NEAREST)
        texture.repeat_x = texture.repeat_y = False
        return texture

    def buffer(self, values: Array, dtype: Any = np.float32) -> "moderngl.Buffer":
        return self.gl.buffer(np.ascontiguousarray(values, dtype).tobytes())


def _source(names: str) -> str:
    return "\n".join((SHADERS / name).read_text(encoding="utf-8") for name in names.split())


def assign(program: "moderngl.Program", **uniforms: Any) -> None:
    """Those that the compiler found no use for are passed over."""
    for name, value in uniforms.items():
        uniform: Any = program.get(name, None)
        if uniform is None:
            continue
        if isinstance(value, np.ndarray):
            columns = value.T if value.shape == (4, 4) else value
            uniform.write(columns.astype(np.float32).tobytes()[: uniform.array_length * uniform.element_size])
        else:
            uniform.value = value


def read(framebuffer: "moderngl.Framebuffer", attachment: int = 0) -> Picture:
    picture = np.empty((*framebuffer.size[::-1], 4), np.uint8)
    framebuffer.read_into(picture, components=4, attachment=attachment)
    return picture
