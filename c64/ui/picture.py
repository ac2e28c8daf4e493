"""The C64's picture, enlarged to fit a part of the window."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect

from c64.machine import HEIGHT, PALETTE, TEXT_LEFT, TEXT_TOP, WIDTH
from c64.ui import theme
from c64.ui.painter import Point

Pixels = NDArray[np.uint8]

TEXT_WINDOW = Rect(TEXT_LEFT, TEXT_TOP, 320, 200)
SPRITE_MARK = len(PALETTE)  # a colour number beyond the C64's, for the overlay
BACKGROUND_MARK = SPRITE_MARK + 1
_COLOURS = (*PALETTE, theme.PINK, theme.PALE_PINK)
_WHOLE_SCALE_WASTE = 0.8  # a whole scale is preferred unless it is smaller than this part of what fits


@dataclass(frozen=True)
class Viewport:
    """`source`, in the picture's pixels, is shown at `target`. It may reach beyond the picture."""

    source: Rect
    target: Rect

    @classmethod
    def fit(cls, area: Rect, border: int, zoom: int = 1, centre: Point = TEXT_WINDOW.center) -> "Viewport":
        """The largest sharp picture with at least so much border. More border fills the rest of the area."""
        least = TEXT_WINDOW.inflate(2 * border, 2 * border)
        scale = max(0.05, min(area.width / least.width, area.height / least.height))
        if floor(scale) >= scale * _WHOLE_SCALE_WASTE:
            scale = floor(scale)
        elif scale > 1:
            scale = floor(scale * 4) / 4
        whole = Rect(0, 0, max(1, int(area.width / scale)), max(1, int(area.height / scale)))
        whole.center = TEXT_WINDOW.center
        if zoom > 1:
            scale = ceil(scale) * zoom
        source = Rect(0, 0, max(1, int(area.width / scale)), max(1, int(area.height / scale)))
        source.center = centre
        source.clamp_ip(whole)
        target = Rect(0, 0, int(source.width * scale), int(source.height * scale))
        target.center = area.center
        return cls(source, target.clip(area))

    @property
    def scale(self) -> float:
        return self.target.width / self.source.width

    def to_window(self, rect: Rect) -> Rect:
        left, top = self._place(rect.left, rect.top)
        right, bottom = self._place(rect.right, rect.bottom)
        return Rect(left, top, right - left, bottom - top)

    def to_picture(self, point: Point) -> Point:
        source, target = self.source, self.target
        return (
            source.x + (point[0] - target.x) * source.width // target.width,
            source.y + (point[1] - target.y) * source.height // target.height,
        )

    def _place(self, x: int, y: int) -> Point:
        source, target = self.source, self.target
        return (
            target.x + (x - source.x) * target.width // source.width,
            target.y + (y - source.y) * target.height // source.height,
        )


def indexed_surface(pixels: Pixels) -> pygame.Surface:
    surface = pygame.image.frombuffer(pixels.tobytes(), pixels.shape[::-1], "P")
    surface.set_palette(_COLOURS)
    return surface


def crop(pixels: Pixels, source: Rect) -> pygame.Surface:
    """That part of the picture in the window's format. Beyond its edges, the edges repeat."""
    rows = np.clip(np.arange(source.top, source.bottom), 0, HEIGHT - 1)
    columns = np.clip(np.arange(source.left, source.right), 0, WIDTH - 1)
    return indexed_surface(pixels.take(rows, 0).take(columns, 1)).convert()


def enlarge(image: pygame.Surface, surface: pygame.Surface, target: Rect) -> None:
    scale = target.width / image.get_width()
    if scale == int(scale) or scale > 2:
        pygame.transform.scale(image, target.size, surface.subsurface(target))
        return
    # Nearest-pixel scaling would make every other pixel twice as wide. This blends only the seams.
    doubled = pygame.transform.scale(image, (image.get_width() * 2, image.get_height() * 2))
    pygame.transform.smoothscale(doubled, target.size, surface.subsurface(target))
