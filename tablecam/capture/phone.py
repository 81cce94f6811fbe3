"""Pictures that a phone's browser posts, one JPEG at a time."""

import io
import threading

import cv2
import numpy as np
from PIL import Image

from tablecam.capture.frame import Frame
from tablecam.capture.source import Feed
from tablecam.words.errors import BadInputError
from tablecam.words.language import N_

LONGEST_SENT = 1920
SHORTEST_SENT = 120
"""Pixels. The phone's page sends nothing outside these, so anything else is refused before it is decoded."""
MOST_DELAY = 2.0
"""Seconds. A picture that seems to have been longer on its way comes from a clock that has stopped or started anew."""


class Phone(Feed):
    name = N_("Phone")

    def __init__(self) -> None:
        super().__init__()
        self._clock = threading.Lock()
        self._offset: float | None = None

    def receive(self, jpeg: bytes, taken: float) -> None:
        """`taken` is in seconds on the phone's clock, which is steadier than Wi-Fi. Any thread may call this."""
        t = self._our_time(taken)
        try:
            with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as header:
                size = header.size
        except (OSError, Image.DecompressionBombError) as error:
            raise BadInputError("That is no JPEG picture.") from error
        if max(size) > LONGEST_SENT or min(size) < SHORTEST_SENT:
            raise BadInputError(
                "Send pictures of {least} to {most} pixels a side.", least=SHORTEST_SENT, most=LONGEST_SENT
            )
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        if picture is None:
            raise BadInputError("That JPEG picture is damaged.")
        self.put(Frame.of(t, picture))

    def _our_time(self, taken: float) -> float:
        """The quickest picture so far tells best how the two clocks differ."""
        offset = self.now() - taken
        with self._clock:
            if self._offset is None or not 0 <= offset - self._offset <= MOST_DELAY:
                self._offset = offset
            return taken + self._offset
