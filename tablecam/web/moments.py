"""A moment as a file to save."""

from typing import Literal, TypeAlias

from fastapi.responses import Response

from tablecam.media.moment import Moment

Ending: TypeAlias = Literal["mp4", "jpg"]


def moment_file(moment: Moment, data: bytes, ending: Ending) -> Response:
    headers = {"Content-Disposition": f'inline; filename="tablecam-{moment.file_name}.{ending}"'}
    return Response(data, media_type="video/mp4" if ending == "mp4" else "image/jpeg", headers=headers)
