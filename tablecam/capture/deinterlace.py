"""Makes whole pictures of interlaced video, as camcorders save it."""

from contextlib import suppress

import av
from av.filter import Graph


class Deinterlacer:
    """An interlaced picture holds two moments in alternate lines. Each becomes a picture with its own time."""

    def __init__(self) -> None:
        self._graph: Graph | None = None
        self._layout: tuple[int, int, str] | None = None

    def push(self, picture: av.VideoFrame) -> list[av.VideoFrame]:
        """The pictures that are now ready. Interlaced ones come a picture late, since the next one fills them in."""
        layout = picture.width, picture.height, picture.format.name
        earlier = self.flush() if layout != self._layout else []
        self._layout = layout
        if self._graph is None:
            if not picture.interlaced_frame:
                return [*earlier, picture]
            self._graph = _graph_for(picture)
        self._graph.vpush(picture)
        return earlier + _ready(self._graph)

    def flush(self) -> list[av.VideoFrame]:
        """The pictures that were held back. What is pushed afterwards starts anew."""
        graph, self._graph = self._graph, None
        if graph is None:
            return []
        graph.vpush(None)
        return _ready(graph)


def _graph_for(picture: av.VideoFrame) -> Graph:
    graph = Graph()
    source = graph.add_buffer(
        width=picture.width, height=picture.height, format=picture.format, time_base=picture.time_base
    )
    graph.link_nodes(source, graph.add("bwdif", "mode=send_field:deint=interlaced"), graph.add("buffersink"))
    graph.configure()
    return graph


def _ready(graph: Graph) -> list[av.VideoFrame]:
    pictures = []
    with suppress(av.BlockingIOError, av.EOFError):
        while True:
            pictures.append(graph.vpull())
    return pictures
