"""Stills, as a viewer shows them."""

import warnings
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, UnidentifiedImageError

from gazeline.arrays import Pixels
from gazeline.errors import GazelineError
from gazeline.files import whole_or_absent
from gazeline.geometry.orientation import UPRIGHT, Orientation
from gazeline.media.frames import MAX_IMAGE_PIXELS, Frame, refuse_huge_picture

# Pillow knows more, some of which it hands to other programs.
_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "GIF", "HEIF", "WEBP", "TIFF", "AVIF", "JPEG2000")
_EXIF_ORIENTATIONS = {
    2: Orientation(flipped_x=True),
    3: Orientation(flipped_x=True, flipped_y=True),
    4: Orientation(flipped_y=True),
    5: Orientation(transposed=True),
    6: Orientation(transposed=True, flipped_x=True),
    7: Orientation(transposed=True, flipped_x=True, flipped_y=True),
    8: Orientation(transposed=True, flipped_y=True),
}

pi_heif.register_heif_opener()


def read_still(path: str | Path) -> Frame:
    """An image file as a frame."""
    try:
        # Pillow warns of odd metadata, and of sizes that the limit here allows.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            refuse_huge_picture(path, *image.size, MAX_IMAGE_PIXELS)
            stored = _rgb(image)
            # Asked after loading, since the TIFF and HEIF readers turn the picture and clear the tag.
            orientation = _EXIF_ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1), UPRIGHT)
    except Image.DecompressionBombError as error:
        limit = f"{MAX_IMAGE_PIXELS // 10**6} megapixels"
        raise GazelineError(f"{path}: is past the limit of {limit}; scale it down") from error
    except UnidentifiedImageError as error:
        raise GazelineError(f"{path}: cannot be decoded: not an image of a known format") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or f"cannot be decoded: {' '.join(str(error).split())}"
        raise GazelineError(f"{path}: {cause}") from error
    return Frame(orientation.apply(stored), source=str(path), orientation=orientation)


def read_image(path: str | Path) -> Pixels:
    """An image file as upright 8-bit RGB."""
    return read_still(path).rgb


def write_image(path: Path, rgb: Pixels) -> None:
    """Save a picture in the format that the name's ending says."""
    if Image.registered_extensions().get(path.suffix.lower()) not in Image.SAVE:
        raise GazelineError(f"{path}: cannot write a picture of this kind; end the name in .png or .jpg")
    with whole_or_absent(path) as draft:
        Image.fromarray(rgb).save(draft, quality=92, compress_level=1)


def _rgb(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit grey to white.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
