"""Still photos, as phones and cameras save them."""

import io
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from tablecam.picture import Picture
from tablecam.storage.home import reading
from tablecam.words.errors import BadInputError

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".avif", ".webp", ".bmp", ".tif", ".tiff"}
LONGEST = 2600
"""Pixels along a photo once it is opened. A whole deck spread out is then still 200 pixels to a card."""
MOST_PIXELS = 110_000_000
"""Of a photo that has to be held whole before it can be shrunk."""
MOST_JPEG_PIXELS = 260_000_000
"""An ordinary JPEG is shrunk while it is decoded, so the largest that phones take needs little memory."""
ROOMY_PIXELS = 40_000_000
"""Up to here Pillow may decode at twice the size that is wanted, as it prefers to."""
JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"
FILLER = b"\xaa" * 64

# Pillow's own limit is below a phone's photo, and it warns on the terminal. Those above take its place.
Image.MAX_IMAGE_PIXELS = None


def is_photo(path: Path) -> bool:
    """By its name, or else by what is in it."""
    if path.suffix.lower() in PHOTO_SUFFIXES:
        return True
    try:
        with _open(path) as image:
            return image.format != "MPEG" and not getattr(image, "is_animated", False)
    except OSError:
        return False


def read_photo(path: Path, longest: int = LONGEST) -> Picture:
    if not path.exists():
        raise BadInputError("There is no file {path}. Check the name and the folder.", path=path)
    with reading(path):
        return decode_photo(path.read_bytes(), str(path), longest)


def decode_photo(data: bytes, name: str, longest: int = LONGEST) -> Picture:
    """The upright picture. `name` is for messages."""
    if not data:
        raise BadInputError("{name} is empty. Copy the photo again.", name=name)
    try:
        return _with_or_without_end(data, longest)
    except Image.DecompressionBombError as error:
        raise BadInputError("{name} has too many pixels. Save it at under 100 megapixels.", name=name) from error
    except UnidentifiedImageError as error:
        raise BadInputError(
            "{name} is not a photo that can be read. Save it as JPEG, PNG or HEIC.", name=name
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise BadInputError("{name} is damaged. Copy the photo again.", name=name) from error


def _with_or_without_end(data: bytes, longest: int) -> Picture:
    try:
        return _decode(data, longest)
    except OSError:
        if not data.startswith(JPEG_START):
            raise
        # A JPEG that lacks only its end marker is the same whatever follows it. One that was cut off is not.
        picture = _decode(data + JPEG_END, longest)
        if not np.array_equal(picture, _decode(data + FILLER + JPEG_END, longest)):
            raise
        return picture


def _decode(data: bytes, longest: int) -> Picture:
    with _open(io.BytesIO(data)) as image:
        pixels, shrink = image.width * image.height, max(image.size) / longest
        ordinary_jpeg = data.startswith(JPEG_START) and not image.info.get("progressive")
        if pixels > (MOST_JPEG_PIXELS if ordinary_jpeg else MOST_PIXELS):
            raise Image.DecompressionBombError
        if pixels > ROOMY_PIXELS:
            image.draft(None, (round(image.width / shrink), round(image.height / shrink)))
        image.thumbnail((longest, longest))
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):  # 16-bit grey, which convert() would clip to white
            upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
        return cv2.cvtColor(np.asarray(upright.convert("RGB")), cv2.COLOR_RGB2BGR)


def _open(file: Path | io.BytesIO) -> ImageFile.ImageFile:
    import pillow_heif  # only now: its codecs take 10 MB, and a live game opens no photo

    pillow_heif.register_heif_opener()
    return Image.open(file)
