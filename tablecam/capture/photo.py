"""Still photos, as phones and cameras save them."""

import io
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from tablecam.errors import BadInputError
from tablecam.picture import Picture

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".heic", ".heif", ".avif", ".webp", ".bmp", ".tif", ".tiff"}
LONGEST = 2600
"""Pixels along a photo once it is opened. A whole deck spread out is then still 200 pixels to a card."""
MOST_PIXELS = 110_000_000

pillow_heif.register_heif_opener()


def is_photo(path: Path) -> bool:
    """By its name, or else by what is in it."""
    if path.suffix.lower() in PHOTO_SUFFIXES:
        return True
    try:
        with Image.open(path) as image:
            return image.format != "MPEG" and not getattr(image, "is_animated", False)
    except (OSError, Image.DecompressionBombError):
        return False


def read_photo(path: Path, longest: int = LONGEST) -> Picture:
    if not path.exists():
        raise BadInputError(f"There is no file {path}. Check the name and the folder.")
    try:
        return decode_photo(path.read_bytes(), str(path), longest)
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}. Give a photo that you may open.") from error


def decode_photo(data: bytes, name: str, longest: int = LONGEST) -> Picture:
    """The upright picture. `name` is for messages."""
    if not data:
        raise BadInputError(f"{name} is empty. Copy the photo again.")
    try:
        with Image.open(io.BytesIO(data)) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.thumbnail((longest, longest))
            upright = ImageOps.exif_transpose(image)
            if upright.mode.startswith("I"):  # 16-bit grey, which convert() would clip to white
                upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            return cv2.cvtColor(np.asarray(upright.convert("RGB")), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError as error:
        raise BadInputError(f"{name} has too many pixels. Save it at under 100 megapixels.") from error
    except UnidentifiedImageError as error:
        raise BadInputError(f"{name} is not a photo that can be read. Save it as JPEG, PNG or HEIC.") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise BadInputError(f"{name} is damaged ({error}). Copy the photo again.") from error
