"""Pictures in the encoder's own format. Each still is converted once; making a frame is then only copying."""

import io
from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image

# RGB to BT.709 in limited range, a row each for Y, Cb and Cr.
BT709 = (0.1826, 0.6142, 0.0620, 16, -0.1006, -0.3386, 0.4392, 128, 0.4392, -0.3989, -0.0403, 128)


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def moved(self, right: int, down: int) -> Box:
        return Box(self.left + right, self.top + down, self.right + right, self.bottom + down)

    def within(self, other: Box) -> Box:
        return Box(*map(max, self[:2], other[:2], strict=False), *map(min, self[2:], other[2:], strict=False))

    def on_plane(self, plane: int) -> tuple[int, int, int, int]:
        """The two colour planes have half the size."""
        scale = 2 if plane else 1
        return self.left // scale, self.top // scale, self.right // scale, self.bottom // scale


@dataclass
class Yuv:
    planes: list[Image.Image]

    @classmethod
    def of(cls, image: Image.Image) -> Yuv:
        luma, *colours = image.convert("RGB").convert("RGB", BT709).split()
        return cls([luma, *(plane.reduce(2) for plane in colours)])

    @classmethod
    def from_png(cls, png: bytes) -> Yuv:
        return cls.of(Image.open(io.BytesIO(png)))

    @property
    def height(self) -> int:
        return self.planes[0].height

    def copy(self, source: Yuv, left: int, top: int, to: Box) -> None:
        """Fill `to` with the part of `source` whose corner is at `left` and `top`. All numbers must be even."""
        part = to.moved(left - to.left, top - to.top)
        for index, plane in enumerate(self.planes):
            plane.paste(source.planes[index].crop(part.on_plane(index)), to.on_plane(index))

    def fill(self, box: Box, colour: str) -> None:
        if box.left < box.right and box.top < box.bottom:
            levels = Image.new("RGB", (1, 1), colour).convert("RGB", BT709).tobytes()
            for index, plane in enumerate(self.planes):
                plane.paste(levels[index], box.on_plane(index))
