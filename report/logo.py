"""The logo: the one file that a report reads on the user's behalf."""

from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from logitcheck.analysis.errors import InputError

ROOM = (1.7, 0.6)  # inches


class Logo(NamedTuple):
    png: bytes
    width: float  # inches


def read_logo(file: str | None) -> Logo | None:
    """Only its pixels are kept, so no metadata or link in the file reaches the report."""
    if not file:
        return None
    try:
        with Image.open(file, formats=["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"]) as opened:
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = "was not found" if isinstance(error, FileNotFoundError) else "cannot be read as a picture"
        raise InputError(
            f"The logo “{Path(file).name}” {cause}. Choose a PNG or JPEG file, or remove the logo.", "logo"
        ) from error
    picture.thumbnail((round(400 * ROOM[0]), round(400 * ROOM[1])))
    picture.info.clear()
    png = BytesIO()
    picture.save(png, "PNG")
    return Logo(png.getvalue(), min(ROOM[0], ROOM[1] * picture.width / picture.height))
