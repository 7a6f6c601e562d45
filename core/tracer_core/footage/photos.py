"""Photos and screenshots as upright pictures."""

import warnings
from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageOps
from pillow_heif import register_heif_opener

from tracer_core.model.errors import TracerError
from tracer_core.model.picture import Image

MAX_PHOTO_PIXELS = 120_000_000  # above a phone's 108 megapixels
PHOTO_SUFFIXES = (
    *(".jpg", ".jpeg", ".png", ".heic", ".heif", ".avif"),
    *(".webp", ".bmp", ".tif", ".tiff", ".gif"),
)
# Pillow knows many more, and hands some of them to other programs.
_FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "BMP", "TIFF", "GIF")

register_heif_opener()


def read_photo(path: Path) -> Image:
    """Turned as its EXIF says, in 8-bit colour, with white behind whatever is transparent."""
    try:
        # Pillow warns of odd metadata, and of sizes that are within our limit.
        with (
            warnings.catch_warnings(action="ignore"),
            PIL.Image.open(path, formats=_FORMATS) as photo,
        ):
            if photo.width * photo.height > MAX_PHOTO_PIXELS:
                raise PIL.Image.DecompressionBombError
            ImageOps.exif_transpose(photo, in_place=True)
            return np.ascontiguousarray(np.asarray(_in_colour(photo))[..., ::-1])
    except PIL.Image.DecompressionBombError as error:
        raise TracerError(
            f"{path} has more than {MAX_PHOTO_PIXELS // 10**6} megapixels. "
            "Crop it to the vehicle, or save a smaller copy."
        ) from error
    except PIL.UnidentifiedImageError as error:
        raise TracerError(
            f"{path} is not a picture that Tracer can read. Save it as JPEG, PNG or HEIC."
        ) from error
    except Exception as error:  # Pillow has no error of its own for damaged pixels or EXIF
        if reason := getattr(error, "strerror", None):
            raise TracerError(f"Cannot open {path} ({reason}). Check the path.") from error
        raise TracerError(f"{path} is damaged or cut short. Get a fresh copy of it.") from error


def _in_colour(photo: PIL.Image.Image) -> PIL.Image.Image:
    if photo.mode.startswith(("I", "F")):  # deep grey, which Pillow would clip rather than scale
        levels = np.nan_to_num(np.asarray(photo, np.float32)).clip(0)
        # 10- and 12-bit cameras leave the top bits empty.
        photo = PIL.Image.fromarray(np.rint(levels * (255 / (levels.max() or 1))).astype(np.uint8))
    if photo.has_transparency_data:
        white = PIL.Image.new("RGBA", photo.size, "white")
        photo = PIL.Image.alpha_composite(white, photo.convert("RGBA"))
    return photo.convert("RGB")
