"""The back of a van, drawn flat, to put plates and other lettering on."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont


class Van:
    def __init__(self, size=(480, 440), paint=(225, 226, 228)):
        self.page = Image.new("RGB", size, (96, 96, 100))
        self.pen = ImageDraw.Draw(self.page)
        width, height = size
        self.pen.rounded_rectangle((10, 6, width - 10, height - 24), 24, paint)
        self.pen.rectangle((50, 30, width - 50, 100), (44, 54, 66))

    def write(self, text, at, size=30, ink=(24, 24, 30)):
        self.pen.text(at, text, ink, ImageFont.load_default(size), "mm", stroke_width=size / 60)
        return self

    def panel(self, at, size, ground=(240, 204, 50)):
        (x, y), (width, height) = at, size
        corners = (x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        self.pen.rectangle(corners, ground, (30, 30, 30), 2)
        return self

    def plate(self, text, at=(240, 340), ground=(240, 204, 50), ink=(24, 24, 30)):
        width = self.pen.textlength(text, ImageFont.load_default(30)) + 24
        return self.panel(at, (width, 40), ground).write(text, at, 30, ink)

    @property
    def picture(self):
        return np.ascontiguousarray(np.asarray(self.page)[..., ::-1])
