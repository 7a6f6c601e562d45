"""The lettering on a vehicle's number plates."""

from functools import lru_cache

import cv2
import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from tracer_core.model.picture import Floats, Image
from tracer_core.simulate.render.layers import Rectangle

# Half as large again as life, which spares filming at 4K to make them readable.
PLATE_WIDTH_M, PLATE_HEIGHT_M = 0.8, 0.19
_SIZE_PX = (168, 40)
_MARGIN_PX = (9, 7)
_RIM_PX = 2  # without a rim, a plate is lost on white paint
_INK = (28, 28, 28, 255)
_LEAST_WIDTH_PX = 8


def letter_plate(canvas: Image, corners: Floats, text: str) -> None:
    """Darken a plate that is already painted. `corners` run clockwise from its top left."""
    area = Rectangle.around(corners[:, 0], corners[:, 1], margin_px=0)
    shown = area.overlap(Rectangle(0, 0, canvas.shape[1], canvas.shape[0]))
    width_px = corners[1, 0] - corners[0, 0]
    if not shown or width_px < _LEAST_WIDTH_PX:
        return
    # A warp only samples, so a distant plate takes a texture of about its own size.
    texture = _texture(text, min(max(round(np.log2(_SIZE_PX[0] / width_px)), 0), 3))
    outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * texture.shape[1::-1] - 0.5
    matrix = cv2.getPerspectiveTransform(
        outline.astype(np.float32), (corners - (shown.left, shown.top)).astype(np.float32)
    )
    ink = cv2.warpPerspective(texture, matrix, (shown.width, shown.height), borderValue=(255,) * 4)
    canvas[shown.window] = cv2.multiply(canvas[shown.window], ink, scale=1 / 255)


@lru_cache(maxsize=512)
def _texture(text: str, halvings: int) -> Image:
    """The share of the plate's own colour that shows, and full opacity."""
    page = PIL.Image.new("L", (600, 100), 0)
    pen, font, x = ImageDraw.Draw(page), ImageFont.load_default(64), 10.0
    for character in f"{text[:4]} {text[4:]}":
        pen.text((x, 10), character, 255, font, stroke_width=1.5)
        x += pen.textlength(character, font) + 7
    (width, height), (side, top) = _SIZE_PX, _MARGIN_PX
    plate = PIL.Image.new("RGBA", _SIZE_PX, "white")
    letters = page.crop(page.getbbox()).resize((width - 2 * side, height - 2 * top))
    ImageDraw.Draw(plate).rectangle((0, 0, width - 1, height - 1), outline=_INK, width=_RIM_PX)
    plate.paste(_INK, _MARGIN_PX, letters)
    return np.asarray(plate.reduce(2**halvings), np.uint8)
